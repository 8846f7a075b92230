"""Tells a roll's reason from its arguments, so that no part of a roll passes as words."""

import re

from rolls.dice.refusal import Refusal
from rolls.dice.rollers.plain.arguments import has_die
from rolls.dice.scanner import VERSUS
from rolls.dice.sheet import Sheet
from rolls.dice.text import quoted, tidy

_MARKED_NAME = re.compile(r'"[^"]*"|\{[^{}]*\}')
_KEYWORD = re.compile(r"(?<![^ *(,+])(secret|gm)(?![^ ),.!+])|(?<![\w])@", re.IGNORECASE)
_KEYWORD_IN_WORDS = re.compile(
    r"^\W*(?:to +)?(?:secret(?:ly)?|gm)(?![\w'-])|\b(?:secret|gm)\W*$|(?<!\w)@\S", re.IGNORECASE
)
_SEPARATOR = re.compile(r"^[ ,:;.!\u2014\u2013\uff0c\uff1a-]+")
_MORE_ROLL = re.compile(
    rf"""^[^\w(]*\d+(?!\w) | ^\W*\d+\W*$ | ^\W*[0-9]+[dx]\b | ^\ *[+*/<>=%)^{{×÷]
    | ^\W*(?:ro?|k[hl]?|d[hl]?|cs|cf|x|e)\ *[<>=]*\ *[0-9]
    | (?<![a-z]){VERSUS}[ <>=:-]*[0-9{{] | ^\W*{VERSUS}\W*$
    | (?<!\w)[+-]\ ?[0-9]+\W*$ | \bunnatural\ *[0-9]""",
    re.IGNORECASE | re.VERBOSE,
)


def without_names(text: str, sheet: Sheet) -> str:
    """The text at the same length, with names blanked so that their words are not keywords."""
    blanked = _MARKED_NAME.sub(lambda name: f"{{{'_' * (len(name[0]) - 2)}}}", text)
    for word in re.finditer(r"(?<!\w)\w", blanked):
        start = word.start()
        found = sheet.match(blanked, start) if blanked[start] != "_" else None
        if found and re.search(r"[ #@]", found[0].name):
            blanked = blanked[:start] + "_" * (found[1] - start) + blanked[found[1] :]
    return blanked


def check_keywords(arguments: str, sheet: Sheet) -> None:
    for found in _KEYWORD.finditer(without_names(arguments, sheet)):
        if not (found[1] and sheet.match(arguments, found.start())):
            raise _out_of_place(found[0])


def read_words(words: str, sheet: Sheet) -> str:
    """The reason that follows the arguments with no `#`, as typed."""
    text = tidy(words)
    if found := _KEYWORD_IN_WORDS.search(text):
        raise _out_of_place(found[0])
    glued = not re.match(r" |[,:;.!?\u2014](?![0-9])|$", text)
    minus_a_name = re.match(r" *- *(.+)", text)
    if minus_a_name and (name := sheet.match(minus_a_name[1])):
        glued = glued or name[1] == len(minus_a_name[1].rstrip())
    if glued or _MORE_ROLL.search(text) or has_die(text):
        raise Refusal(
            f"{quoted(words)} looks like more of the roll, and is not understood. "
            "If it is the reason, put # before it."
        )
    return _SEPARATOR.sub("", words.strip()) if text.strip(" ,:;.!?\u2014-") else ""


def _out_of_place(keyword: str) -> Refusal:
    if "@" in keyword:
        return Refusal(
            "@names come before the roll, and after secret or gm.",
            example="[roll]secret @Ann, @Bob 1d20[/roll]",
        )
    word = "secret" if "secret" in keyword.lower() else "gm"
    return Refusal(
        f"To hide a roll, put one of secret or gm first. If {quoted(word)} is just a word here, "
        "put the name in quotes or the reason after #.",
        example=f"[roll]{word} 1d20[/roll]",
    )
