"""Run with pytest, in an environment that has rpol."""

import pytest
from rpol_wfrp import ROLLER

from rolls.plugin import Refusal, try_roller


@pytest.mark.parametrize(
    ("target", "face", "outcome", "level"),
    [
        (51, 37, "success", 2),
        (51, 51, "success", 0),
        (51, 52, "failure", 0),
        (-100, 5, "success", -10),
        (-15, 6, "failure", -1),
        (200, 95, "success", 11),
        (200, 96, "failure", 11),
        (100, 100, "failure", 0),
    ],
)
def test_the_rules(target, face, outcome, level):
    result = try_roller(ROLLER, str(target), [face])
    assert result == {"roll": face, "success_level": level, "outcome": outcome}


@pytest.mark.parametrize("arguments", ["", "-101", "201", "5.5", "Dodge"])
def test_a_bad_target_is_refused(arguments):
    with pytest.raises(Refusal):
        try_roller(ROLLER, arguments, [1])
