"""A character's named numbers, as rollers read them."""

import re
from collections.abc import Mapping
from copy import copy
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from rolls.dice.names import Names, sheet_key, spellings
from rolls.dice.refusal import Refusal
from rolls.dice.text import fold_name, quoted

_BRACED = re.compile(r"\{([^{}]*)\}")
_SPECIALITY = re.compile(r"(.+)\((.+)\)")
_NEARLY = 0.75


class Entry(NamedTuple):
    """One number on a sheet. `written` keeps the star that allows a flip-flop."""

    written: str
    value: int

    @property
    def name(self) -> str:
        return self.written.removeprefix("*").strip()

    @property
    def starred(self) -> bool:
        return self.written.startswith("*")


class Sheet:
    """Looks names up under any spelling. A `watched` copy notes each number read from it."""

    def __init__(self, values: Mapping[str, int]) -> None:
        self.values = values
        self.read: list[Entry] = []
        self._watching = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sheet) and self.values == other.values

    def __hash__(self) -> int:
        return hash(frozenset(self.values.items()))

    def __repr__(self) -> str:
        return f"Sheet({dict(self.values)!r})"

    @cached_property
    def _names(self) -> Names[Entry]:
        entries = {sheet_key(name): Entry(name, value) for name, value in self.values.items()}
        named = {spelling: entry for key, entry in entries.items() for spelling in spellings(key)}
        return Names(_specialities(entries) | named)

    def watched(self) -> "Sheet":
        watched = copy(self)
        watched._names = self._names
        watched.read, watched._watching = [], True
        return watched

    def find(self, name: str) -> Entry | None:
        """The entry of that name, which the roll then records."""
        entry = self._names.get(name.strip().removeprefix("*"))
        if entry and self._watching and entry not in self.read:
            self.read.append(entry)
        return entry

    def number(self, name: str) -> int:
        """The number of that name, or a refusal that suggests what was meant."""
        if entry := self.find(name):
            return entry.value
        raise self.missing(name)

    def missing(self, name: str) -> Refusal:
        hint = f" Did you mean {quoted(near.name)}?" if (near := self.nearest(name)) else ""
        return Refusal(f"{quoted(name)} is not on the character's sheet.{hint}")

    def match(self, text: str, start: int = 0) -> tuple[Entry, int] | None:
        """The longest name at `start`, and where it ends. This does not count as reading it."""
        return self._names.match(text, start)

    def nearest(self, name: str) -> Entry | None:
        """The entry that `name` looks like a slip for, or like a part of."""
        typed = _phrases(name)
        best, nearest = _NEARLY, None
        for entry in map(Entry._make, self.values.items()):
            whole, *parts = _phrases(entry.name)
            pairs = [(phrase, whole) for phrase in typed] + [(typed[0], part) for part in parts]
            if (likeness := max(_likeness(*pair) for pair in pairs)) >= best:
                best, nearest = likeness, entry
        return nearest

    def fill(self, text: str, *, negative: str = "{}") -> str:
        """The text with each `{Name}` replaced by its number; `negative` formats one below 0."""

        def number(found: re.Match[str]) -> str:
            before, after = text[: found.start()][-1:], text[found.end() :][:1]
            if before.isdigit() or after.isdigit() or after == "{":
                raise Refusal(f"{quoted(found[0])} needs a sign between it and the next number.")
            value = self.number(found[1])
            return str(value) if value >= 0 else negative.format(value)

        return _BRACED.sub(number, text)


def _specialities(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """`Phaser` for `Energy Weapon (Phaser)`, where only one skill has that speciality."""
    holders: dict[str, list[Entry]] = {}
    for key, entry in entries.items():
        if (found := _SPECIALITY.fullmatch(key)) and sheet_key(found[1]) in entries:
            holders.setdefault(found[2], []).append(entry)
    return {name: held[0] for name, held in holders.items() if len(held) == 1}


def _phrases(name: str) -> list[str]:
    """The letters of the whole name, then of its first words and its last."""
    words = re.findall(r"\w+", fold_name(name))
    return ["".join(phrase) for phrase in (words, words[:1], words[:2], words[-1:])]


def _likeness(typed: str, known: str) -> float:
    if not typed or not known:
        return 0
    if sorted(typed) == sorted(known):
        return 1 if typed == known else 0.9
    if len(typed) >= 3 and known.startswith(typed):
        return 0.8
    matcher = SequenceMatcher(None, typed, known)
    if matcher.real_quick_ratio() < _NEARLY or matcher.quick_ratio() < _NEARLY:
        return 0
    return matcher.ratio()
