"""Reads one typed line of a sheet: its named numbers, or nothing if it is a note."""

import re

from rolls.dice.names import STATS
from rolls.dice.refusal import Refusal
from rolls.dice.text import as_typed, quoted, tidy, whole_number

Entries = list[tuple[str, int]]

_BULLET = re.compile(r" *(?:[*+>\u2014-] +|[•·◦▪‣●○■] *|-(?=[^\W0-9])|[0-9]{1,3}[.)] +)?")
_VALUE = r"([+-]?[0-9]+) *%?"
_QUOTED = re.compile(rf'"((?:[^"]|"")*+)" *[:=]? *{_VALUE}')
_ENTRY = re.compile(
    r"(?P<name>.*?[^ :=])(?P<separator> *[:=] *| *[-\u2014] +| *\u2014| +| *\.{2,} *|(?=[+-][0-9]))"
    r"(?P<value>(?:[+-]|(?<=[:=] )[+-] )?[0-9]+) *%?(?: *\( *(?P<speciality>[+-]?[0-9]+) *\))?[.,;]?"
)
_SPECIALITY = re.compile(r"(.+?) *\(.+\)")
_LONE_NUMBER = re.compile(r"(?<![\w.-])[+-]?[0-9]+(?![\w-])")
_NOTE_LABEL = re.compile(
    r"(?:#|//|(?:notes?|name|character|player|background|description|gear|equipment) *:(?! *[+-]?[0-9]+%?$))",
    re.IGNORECASE,
)
_LONGEST_LINE = 1000
_MOST_WORDS = 6


def read_line(line: str) -> Entries:
    """The numbers on a line. A line with none is a note, and an unclear one is refused."""
    if len(line) > _LONGEST_LINE:
        return []
    bullet = _BULLET.match(tidy(line))
    typed = as_typed(line, bullet.end() if bullet else 0).strip()
    if found := _QUOTED.fullmatch(typed):
        return [(found[1].replace('""', '"'), whole_number(found[2]))]
    typed = re.sub(r"\*\*(.+?)\*\*", r"\1", typed)
    text = tidy(typed)
    if _NOTE_LABEL.match(text) or not any(map(str.isdigit, text)):
        return []
    if entries := _entry(typed):
        return entries
    for separator in (r"[,;|\t] *(?![0-9])", r"(?<=[0-9%]) +(?=\*?[^\W0-9])"):
        pieces = [_entry(piece.strip()) for piece in re.split(separator, typed) if piece.strip()]
        if len(pieces) > 1 and all(pieces) and not _is_sentence(text):
            return [entry for piece in pieces for entry in piece]
    if _is_prose(text):
        return []
    raise unclear(line)


def unclear(line: str) -> Refusal:
    return Refusal(
        f"{quoted(line)} is not a name and one whole number. To keep it as a note, start it with #.",
        example="WS: 45",
    )


def _entry(typed: str) -> Entries:
    text = tidy(typed)
    if not (found := _ENTRY.fullmatch(text)):
        return []
    name, labelled = found["name"], found["separator"].strip() in (":", "=")
    words = len(name.split())
    if not any(map(str.isalpha, name)) or re.search(r"[=;|]|[0-9%] *,|[,+-]$", name):
        return []
    if labelled:
        if re.search(r"[0-9]%? +\S|[:=] *[+-]?[0-9]", name):
            return []
    elif (
        _LONE_NUMBER.search(name)
        or words > _MOST_WORDS
        or _is_sentence(text)
        or (":" in name and not STATS.get(name) and words > 4)
    ):
        return []
    _check_dash(found, typed)
    name = as_typed(typed, 0, len(name))
    value = whole_number(found["value"])
    if found["speciality"] is None:
        return [(name, value)]
    if not (skill := _SPECIALITY.fullmatch(tidy(name))):
        return []
    return [(as_typed(name, 0, skill.end(1)), value), (name, whole_number(found["speciality"]))]


def _check_dash(found: re.Match[str], typed: str) -> None:
    if not found["separator"] and found["value"].startswith("-"):
        name, number = found["name"], found["value"][1:]
        raise Refusal(
            f"In {quoted(typed)}, the dash could be a minus sign or a separator.",
            example=f"{name}: {number} or {name}: -{number}",
        )


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!", "?")) and len(text.split()) > 3 and not re.search("[:=]", text)


def _is_prose(text: str) -> bool:
    """Whether a line that has digits in it is still plainly not a name and a number."""
    if re.match(r"[^:=0-9]+[:=] *[+-]? *\d", text):
        return bool(re.match(r"[^:=]+[:=] *[0-9]+(?:st|nd|rd|th)\b", text))
    words = re.findall(r"[^\W\d]{2,}", text)
    bare_numbers = re.search(r"(?<![^\W\d])\d++(?![^\W\d])", text)
    return not bare_numbers or _is_sentence(text) or len(words) > _MOST_WORDS
