"""Finds names in a tag, whatever their case and spacing."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping
from typing import Generic, TypeVar

from rolls.dice.text import fold_name

T = TypeVar("T")

_SPACE_OUTSIDE_NUMBERS = re.compile(r"(?<![0-9]) | (?![0-9])")


def squeeze(name: str) -> str:
    """A folded name without its spaces, except those that keep two numbers apart."""
    return _SPACE_OUTSIDE_NUMBERS.sub("", fold_name(name))


def _in_word(letter: str) -> bool:
    return letter.isalnum() or unicodedata.category(letter).startswith("M")


def _ends_a_word(text: str, end: int) -> bool:
    if end == len(text) or not _in_word(text[end - 1]):
        return True
    # "It's" does not start with the stat "It".
    joined = text[end] == "'" and text[end + 1 : end + 2].isalpha()
    return not (joined or _in_word(text[end]))


class Names(Generic[T]):
    """Things that are called by name, where the longest name wins."""

    def __init__(self, named: Mapping[str, T]) -> None:
        self._named = {squeeze(name): thing for name, thing in named.items()}
        self._sorted = sorted(self._named)

    def get(self, name: str) -> T | None:
        return self._named.get(squeeze(name))

    def match(self, text: str, start: int = 0) -> tuple[T, int] | None:
        """What the longest name at `start` stands for, and where that name ends."""
        longest = None
        for end in range(start + 1, len(text) + 1):
            if text[end - 1] == " " or not _ends_a_word(text, end):
                continue
            key = squeeze(text[start:end])
            place = bisect_left(self._sorted, key)
            if place == len(self._sorted) or not self._sorted[place].startswith(key):
                break
            if key in self._named:
                longest = self._named[key], end
        return longest
