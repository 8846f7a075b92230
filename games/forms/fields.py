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


class ChangesForm(forms.Form):
    """Carries the values that it was drawn with, so a stale page undoes nobody else's changes."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.show_hidden_initial = (
                not self.is_bound or self.add_initial_prefix(name) in self.data
            )

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


def system_choices() -> list[tuple[str, str]]:
    return [(roller.name, roller.title) for roller in available_rollers()]


def character_choices(characters: list[Character]) -> list[tuple[int, str]]:
    return [(each.pk, f"{each} (hidden)" if each.hidden else each.name) for each in characters]


def offer(form: forms.BaseForm, field: str, choices: list[tuple[Any, str]]) -> None:
    """Give a field its choices, which depend on the game."""
    chooser = form.fields[field]
    assert isinstance(chooser, forms.ChoiceField)
    chooser.choices = choices
