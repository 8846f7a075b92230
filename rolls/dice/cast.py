"""Reads `@Ann, @Brother Cael`, `@all` and a group such as `@Pirates`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rolls.dice.name_matching import Names
from rolls.dice.near_names import nearest_name
from rolls.dice.refusal import Refusal
from rolls.dice.table import Actor, Table
from rolls.dice.text import quoted

_AT = re.compile(r" *@ *")
_NEXT_AT = re.compile(r" *,? *@ *")
_ALL = re.compile(r"all(?![\w'])", re.IGNORECASE)
_QUOTED = re.compile(r'"([^"]*)"')
_CLOSE = re.compile(r"(?: *[,:])?")


def read_cast(text: str, start: int, table: Table) -> tuple[list[Actor], int]:
    """Who rolls, and where their names end."""
    if not (at := _AT.match(text, start)):
        return [table.poster], start
    if table.nameable is None:
        raise Refusal("There are no characters here for @ to name.")
    names = table.names
    actors: dict[tuple[int | None, str], Actor] = {}
    seen: set[tuple[int | None, str]] = set()
    while at:
        if group := _read_group(text, at.end(), table):
            members, start = group
            for actor in members:
                actors.setdefault((actor.key, actor.name), replace(actor, unnamed=actor.hidden))
        else:
            named, start = _read_name(text, at.end(), names, table)
            for actor in named:
                if (actor.key, actor.name) in seen:
                    raise Refusal(f"{quoted(actor.name)} is named twice.")
                seen.add((actor.key, actor.name))
                actors[actor.key, actor.name] = actor
        at = _NEXT_AT.match(text, start)
    if text[start:].lstrip().startswith(",") and names.match(text[start:].lstrip(", ")):
        raise Refusal("Each name needs its own @.", example="[roll]@Ann, @Bob 1d20[/roll]")
    close = _CLOSE.match(text, start)
    return list(actors.values()), close.end() if close else start


def _read_group(text: str, start: int, table: Table) -> tuple[Sequence[Actor], int] | None:
    """A character's name, or `all`, beats a group's that is no longer."""
    if not (found := table.group_names.match(text, start)):
        return None
    character, everyone = table.names.match(text, start), _ALL.match(text, start)
    if max(character[1] if character else 0, everyone.end() if everyone else 0) >= found[1]:
        return None
    if not found[0]:
        raise Refusal(f"The group {quoted(text[start : found[1]])} has no characters.")
    return found


def _read_name(
    text: str, start: int, names: Names[list[Actor]], table: Table
) -> tuple[list[Actor], int]:
    found = names.match(text, start)
    everyone = _ALL.match(text, start)
    if everyone and not (found and found[1] > everyone.end()):
        if not table.everyone:
            raise Refusal("@all finds no player character here that you may roll for.")
        return list(table.everyone), everyone.end()
    in_quotes = _QUOTED.match(text, start)
    if not found and in_quotes and (bearers := names.get(in_quotes[1])):
        found = bearers, in_quotes.end()
    if not found or re.match(r"-[^\W0-9]", text[found[1] :]):
        # The same words whether or not the character exists, so that a hidden one stays hidden.
        word = re.split(r"[ ,:]", text[start:])[0]
        near = nearest_name(word, [actor.name for actor in table.nameable or ()])
        raise Refusal(
            f"{quoted('@' + word)} does not start a full name that you may roll for."
            + (f" Did you mean {quoted('@' + near)}?" if near else "")
        )
    if len(found[0]) > 1:
        raise Refusal(f"More than one character is called {quoted(found[0][0].name)}.")
    return found
