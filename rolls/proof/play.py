"""Running a roller for the record. The writer and the verifier must do it the same way."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from rolls.dice import Dice, Roller, run_roller
from rolls.proof.canonical import UnstorableError, canonical

MAX_RESULT_BYTES = 2**18


class Played(NamedTuple):
    dice: list[dict[str, int]]
    result: dict[str, Any]


def play(roller: Roller, inputs: Mapping[str, Any], dice: Dice) -> Played:
    """Return `dice` and `result` as a body holds them, whatever the roller does."""
    # The roller gets a copy, so that it cannot change the record.
    rolled = run_roller(roller, json.loads(canonical(inputs)), dice)
    try:
        # In a list, to be nested as deeply as it will be in the body.
        [result] = json.loads(canonical([rolled.result], limit=MAX_RESULT_BYTES))
    except UnstorableError:
        result = {"error": "roller failed"}
    return Played([{"sides": sides, "face": face} for sides, face in rolled.dice], result)
