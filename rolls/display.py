"""A roll as it sits in a sentence. Built without templates, because a page draws dozens."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any

from django.utils.safestring import SafeString

from rolls.dice import Description, Die, describe_roll
from rolls.dice.description import plain_reason, without_direction

_SHAPES = {4: "d4", 6: "d6", 8: "d8", 10: "d10", 12: "d12", 20: "d20", 100: "d100", 3: "d3"}
# A phrase this short fits a phone's line, so it is not broken across two.
_LONGEST_UNBROKEN = 20
_DIE_WIDTH = 3
_DOT = '<span class="roll-dot roll-whole" aria-hidden="true"> ·</span> '


def roll_html(
    record: Mapping[str, Any], *, url: str | None = None, show_character: bool = False
) -> SafeString:
    """The inline result of a roll's body in the ledger. `url` is the roll's own page."""
    return description_html(describe_roll(record), url=url, show_character=show_character)


def description_html(
    told: Description, *, url: str | None = None, show_character: bool = False
) -> SafeString:
    words = []
    if show_character and told.character and not told.title.startswith(f"{told.character}’s "):
        words.append(_span("character", f"{told.character}:", "bdi"))
    if told.reason:
        words.append(_span("reason", plain_reason(told.reason), "bdi"))
    if told.title:
        words.append(_span("title", told.title, "bdi"))
    if told.parts:
        words.append(_parts(told.parts))
    if told.total:
        words.append(_total(told.total))
    if told.against:
        words.append(_span("sum", told.against))
    html = " ".join(words)
    if told.verdict:
        html += _DOT + _span("verdict", told.verdict)
    for note in told.notes:
        html += _DOT + _span("note", note)
    if url:
        html += (
            f'<a class="roll-verify" href="{escape(url)}" aria-label="Verify this roll"'
            ' title="Verify this roll"></a>'
        )
    return SafeString(f'<span class="roll roll-{told.tone}">{html}</span>')


def _text(text: str) -> str:
    return escape(without_direction(text))


@lru_cache(maxsize=4096)
def _span(kind: str, text: str, element: str = "span") -> str:
    whole = " roll-whole" if " " in text and len(text) <= _LONGEST_UNBROKEN else ""
    return f'<{element} class="roll-{kind}{whole}">{_text(text)}</{element}>'


def _parts(parts: Sequence[Die | str]) -> str:
    html = " ".join([_span("sum", part) if isinstance(part, str) else _die(part) for part in parts])
    width = sum([len(part) if isinstance(part, str) else _DIE_WIDTH for part in parts])
    return f'<span class="roll-whole">{html}</span>' if width <= _LONGEST_UNBROKEN else html


def _total(total: str) -> str:
    return f'<span class="roll-sum roll-whole">= <b class="roll-total">{_text(total)}</b></span>'


@lru_cache(maxsize=2048)
def _die(die: Die) -> str:
    """A picture to a screen reader, and `[5]` or `(1)` when copied."""
    label = die.label or str(die.face)
    classes = ["die", f"die-{_SHAPES.get(die.sides, 'other')}"]
    if die.sides == 6 and label.rstrip("!") == str(die.face):
        classes.append(f"die-pips die-pips-{die.face}")
    if label.endswith("!"):
        classes.append("die-exploded")
    if die.role:
        classes.append("die-special")
    if die.dropped:
        classes.append("die-dropped")
    name = f"{die.role or f'd{die.sides}'}: {label.replace('!', ', exploded')}"
    name = _text(f"{name}, not counted" if die.dropped else name)
    before, _, after = die.text.partition(label)
    marks = [f'<span class="die-mark">{mark}</span>' if mark else "" for mark in (before, after)]
    return (
        f'<span class="{" ".join(classes)}" role="img" aria-label="{name}" title="{name}">'
        f"{marks[0]}{_text(label)}{marks[1]}</span>"
    )
