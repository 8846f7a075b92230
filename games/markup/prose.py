"""Tells ordinary words in brackets from the tags that they happen to resemble."""

import re

from rolls.dice import Sheet
from rolls.dice.chat_names import match_chat_name

# An id, but not a word such as "successfully": every id has a digit, and no word triples a letter.
ID = r"(?=[a-z]*(?:[2-7]|(?P<letter>[a-z])(?P=letter){2}))(?P<id>[a-z2-7]{12})"

_PHRASE = re.compile(
    r"""\[\ *+(?:
    roll\ ++(?P<roll>for|to|of|an?|the|your|me|it|with|on|over|out|away|back|up|call|credits|tape)
    | dice\ ++(?:are|clatter|rattle|roll|game|of|the)
    | stat\ ++(?:block|line|sheet|changes?)
    | lug\ ++(?:nuts?|wrench|the|it)
    )(?![\w-])(?>(?:[^\W\d]|[ ,.!?'…-]){0,200})\]""",
    re.I | re.X,
)


def roller_phrase(text: str, start: int, sheet: Sheet) -> re.Match[str] | None:
    """Words such as "[Roll credits]", unless they begin with a name on the sheet."""
    found = _PHRASE.match(text, start)
    if not found:
        return None
    words = found[0].lstrip("[ ").split(maxsplit=1)[1]
    return None if sheet.match(words) or sheet.match_saved(words) else found


def may_mean_a_roll(phrase: re.Match[str], sheet: Sheet) -> bool:
    """Whether it is like "[roll to hit]" or "[roll on Drive]", which may be meant to roll."""
    if (phrase["roll"] or "").lower() in ("to", "for"):
        return True
    words = re.finditer(r"(?<![\w'])(?!it\b)\w", phrase[0], re.I)
    return any(match_chat_name(phrase[0], sheet, word.start()) for word in words)
