"""Fields that several forms share."""

from typing import Any

from django import forms
from django.utils.text import normalize_newlines

from games.models import Character
from rolls.lab.availability import available_rollers


class Writing(forms.CharField):
    """Long text, kept as typed. Browsers send CRLF, which would count twice against a limit."""

    def __init__(self, *, rows: int, **options: Any) -> None:
        options.setdefault("widget", forms.Textarea({"rows": rows}))
        super().__init__(strip=False, **options)

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")


def system_choices() -> list[tuple[str, str]]:
    return [(roller.name, roller.title) for roller in available_rollers()]


def character_choices(characters: list[Character]) -> list[tuple[int, str]]:
    return [(each.pk, f"{each} (hidden)" if each.hidden else each.name) for each in characters]


def offer(form: forms.BaseForm, field: str, choices: list[tuple[Any, str]]) -> None:
    """Give a field its choices, which depend on the game."""
    chooser = form.fields[field]
    assert isinstance(chooser, forms.ChoiceField)
    chooser.choices = choices
