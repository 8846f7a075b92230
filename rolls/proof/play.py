"""Running a roller for the record. The writer and the verifier must do it the same way."""

from collections.abc import Mapping
from typing import Any

from rolls.dice import Dice, Rolled, Roller, run_roller
from rolls.dice.running import FAILED
from rolls.proof.canonical import UnstorableError, canonical

MAX_RESULT_BYTES = 2**18


def play(roller: Roller, inputs: Mapping[str, Any], dice: Dice) -> Rolled:
    """Roll, and count a result too large for a verifier to read as the roller's failure."""
    rolled = run_roller(roller, inputs, dice)
    try:
        canonical(rolled.result, limit=MAX_RESULT_BYTES)
    except UnstorableError:
        return Rolled(rolled.dice, dict(FAILED))
    return rolled
