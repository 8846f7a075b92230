"""`[ask @Ann: stat Per]` and `[answer KEY]`. What they mean is up to the game."""

import re
from typing import Protocol

from games.markup.prose import ID
from games.markup.tree import Audience
from rolls.dice import PlannedRoll, Refusal

ASK_EXAMPLE = "[ask @Ann, @Bob: stat Per -10]"
ANSWER = re.compile(rf"\[ *+answer ++{ID} *+\]", re.I | re.A)


def ask_opening(roller_names: str) -> re.Pattern[str]:
    """With no @ it is prose, like "[ask the barman]", unless a colon and a roll follow."""
    roll = rf"(?:(?:{roller_names})\b|[0-9]*d[0-9%])"
    return re.compile(rf"\[\s*+ask(?=\s*+@|\s[^\[\]:\n]{{0,200}}+:\s*+{roll})", re.I | re.A)


class Requests(Protocol):
    def ask(self, inside: str, audience: Audience) -> str:
        """Check what follows `ask`, and return the id that the request will have."""

    def answer(self, key: str) -> PlannedRoll:
        """The roll that was asked for."""


class NoRequests:
    """For a text that is in no game."""

    def ask(self, inside: str, audience: Audience) -> str:
        raise Refusal("There are no characters here to ask for a roll.")

    def answer(self, key: str) -> PlannedRoll:
        raise Refusal("There are no requests here to answer.")
