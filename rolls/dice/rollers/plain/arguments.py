"""Reads the arguments of a plain roll: commas, repeats, sheet values and the target."""

import re

from rolls.dice.limits import MAX_POST_ROLLS, MAX_TAG_DICE
from rolls.dice.refusal import Refusal
from rolls.dice.roller import Inputs
from rolls.dice.rollers.plain.expression import read_expression
from rolls.dice.scanner import VERSUS
from rolls.dice.sheet import Sheet
from rolls.dice.text import quoted, whole_number

_FLAGS = re.IGNORECASE | re.ASCII
_NUMBER = r"(?:[0-9]++|\{[^{}]*+\})"
# The outline of a roll, loose enough that `parse` gets to explain what is wrong with one.
_DIE = rf"(?:{_NUMBER} *+)?d *+(?:{_NUMBER}|%|f)"
_WHOLE_WORD = r"(?:(?![a-z'])|(?=cs *[<>]))"
_NOTATION = (
    rf"(?: *+(?:ro? *+{_NUMBER}|!|(?:k[hl]?|d[hl]){_WHOLE_WORD} *+{_NUMBER}"
    rf"|(?:k[hl]?|d[hl]){_WHOLE_WORD}|(?:cs *+)?[<>=]++ *+-?{_NUMBER}))*+"
)
_OPERAND = rf"[ (-]*+(?:{_DIE}{_NOTATION}|{_NUMBER})(?: *+\))*+"
_ROLL = (
    rf"(?: *+{_NUMBER} *+x)?{_OPERAND}(?: *+[-+*/]{_OPERAND})*+"
    rf"(?: *+{VERSUS}[ <>=-]*+{_NUMBER})?"
)
_ROLLS = re.compile(rf"{_ROLL}(?: *+,(?=[ (-]*+(?:{_NUMBER} *+x *+)?{_DIE}){_ROLL})*+", _FLAGS)
_SIDES = r"(?:[0-9%{]|f(?:k[hl]?|d[hl]|ro?|cs)?(?![a-z]))"
# Spaces may part a die only where a count or a sign leads it: `Plan D 30` is a skill.
_HAS_DIE = re.compile(
    rf"(?<![a-z0-9'])(?:[0-9]*+x)?(?:[0-9]*+d|[0-9]++ *+d *+){_SIDES}"
    rf"|(?:^|[-+*/(,}}]|[0-9] *+x) *+d *+{_SIDES}",
    _FLAGS,
)
_TARGET = re.compile(r" *(?:([<>]) *=)? *(?:([+-]? *[0-9]+)|\((-[0-9]+)\)) *")


def has_die(text: str) -> bool:
    return bool(_HAS_DIE.search(text))


def starts_with_die(text: str) -> bool:
    """Whether the text opens with an expression that has a die in it."""
    found = _ROLLS.match(text)
    return bool(found and has_die(text[: found.end() + 3]) and re.search(_DIE, found[0], _FLAGS))


def reach(arguments: str, sheet: Sheet) -> int:
    found = _ROLLS.match(arguments)
    return found.end() if found else len(arguments)


def split(arguments: str, sheet: Sheet) -> list[str]:
    """One piece for each roll, with its `{Name}`s left for `parse` to read and record."""
    rolls: list[str] = []
    dice = 0
    for piece in re.split(r",(?![^{}]*\})", arguments):
        times = 1
        if repeat := re.match(rf" *({_NUMBER}) *x", piece, _FLAGS):
            times, piece = whole_number(sheet.fill(repeat[1])), piece[repeat.end() :]
        if not 1 <= times <= MAX_POST_ROLLS:
            raise Refusal(f"A roll repeats 1 to {MAX_POST_ROLLS} times, the most a post may hold.")
        dice += read_expression(parse(piece, sheet)["expression"]).dice_count
        rolls += [piece] * times
    if dice > MAX_TAG_DICE:
        raise Refusal(f"A tag rolls up to {MAX_TAG_DICE:,} dice.")
    return rolls


def parse(arguments: str, sheet: Sheet) -> Inputs:
    filled = sheet.fill(arguments, negative="({})")
    if odd := re.search(r"[^ -~]+", filled):
        raise Refusal(f"{quoted(odd[0])} is not dice notation. A reason goes after #.")
    text, *versus = re.split(VERSUS, filled.lower(), maxsplit=1)
    expression = read_expression(text)
    target, under = None, False
    if versus:
        if not (found := _TARGET.fullmatch(versus[0])):
            raise Refusal(
                "After vs comes one whole number, alone or after <= or >=. A reason goes after #.",
                example="[roll]1d20+5 vs 15[/roll]",
            )
        target, under = whole_number(found[2] or found[3]), found[1] == "<"
        if not found[1] and any(pool.sides == 100 for pool in expression.pools):
            raise Refusal(
                "Most games roll percentile dice under the target, so say which way it goes.",
                example=f"[roll]{text.strip()} vs <={target}[/roll] "
                f"or [roll]{text.strip()} vs >={target}[/roll]",
            )
    return {"expression": text.replace(" ", ""), "target": target, "under": under}
