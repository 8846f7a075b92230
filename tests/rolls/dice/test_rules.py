"""Every face of each roller, against tables written out here."""

from decimal import Decimal
from itertools import product

import pytest

from rolls.dice import FixedDice, describe_roll, registry
from tests.rolls.dice.playing import record


def rolled(name, inputs, faces):
    dice = FixedDice(faces)
    result = registry().get(name, 1).roll(inputs, dice)
    assert dice.left == 0
    return result


LUG = {
    1: ("dramatic_failure", "success"),
    **dict.fromkeys((2, 3, 4, 5), ("failure", "success")),
    6: ("acceptable_loss", "dramatic_success"),
}


@pytest.mark.parametrize("pool", [1, 2, 3, 4])
def test_lug_on_every_throw(pool):
    throws = list(product(range(1, 7), repeat=pool))
    if pool == 1:
        throws[5:] = [(6, again) for again in range(1, 7)]
    for faces, difficulty in product(throws, (None, 3, 7, 8, 12, 15)):
        total = 2 + (sum(sorted(faces)[-2:]) if faces[0] == 6 else sorted(faces)[-1])
        outcome = difficulty and LUG[faces[0]][total >= difficulty]
        inputs = {"pool": pool, "bonus": 2, "difficulty": difficulty}
        assert rolled("lug", inputs, faces) == {
            "total": total,
            "drama": faces[0],
            "outcome": outcome,
        }


@pytest.mark.parametrize("target", [-20, 0, 1, 45, 99, 100, 130])
def test_stat_on_every_face(target):
    for face, (unnatural, half) in product(range(1, 101), [(0, 0), (1, 1), (4, 2), (5, 3)]):
        inputs = {"stat": "S", "value": target - 10, "modifier": 10, "unnatural": unnatural}
        assert rolled("stat", inputs, [face]) == {
            "target": target,
            "margin": target - face,
            "successes": f"{Decimal(target - face) / 10:.1f}",
            "unnatural": half,
            "outcome": "failure" if face > target else "success",
        }


def ua_table(level):
    """Each face's outcome, painted from the last row of the rules to the first."""
    doubles = {11, 22, 33, 44, 55, 66, 77, 88, 99}
    near, below = set(range(level - 5, level + 6)), set(range(1, level))
    table = dict.fromkeys(range(1, 101), "failure")
    table |= dict.fromkeys({96, 97, 98, 99} | near | doubles, "bad_failure")
    table |= dict.fromkeys(below, "success")
    table |= dict.fromkeys(below & ({2, 3, 4, 5} | near | doubles), "good_success")
    table |= {1: "critical_success", level: "critical_success"}
    return table | {100: "critical_failure"}


RANK = {
    "critical_failure": 0,
    "bad_failure": 1,
    "failure": 2,
    "success": 3,
    "good_success": 4,
    "critical_success": 5,
}


@pytest.mark.parametrize("flip", [False, True])
def test_ua_on_every_face_and_level(flip):
    for level in range(1, 101):
        table = ua_table(level)
        for face in range(1, 101):
            swapped = 100 if face == 100 else int(f"{face:02}"[::-1])
            value = swapped if flip and RANK[table[swapped]] > RANK[table[face]] else face
            result = rolled("ua", {"skill": None, "level": level, "flip": flip}, [face])
            assert result == {"roll": face, "value": value, "outcome": table[value]}


@pytest.mark.parametrize(
    ("expression", "faces", "total"),
    [
        ("1d6+2*3", [1], 7),
        ("(1d6+2)*3", [1], 9),
        ("10-1d6-2", [3], 5),
        ("-1d6/2", [3], -2),
        ("1d6/-2", [3], -2),
        ("1d6/(1+1)*2", [5], 4),
        ("4d6k3", [1, 6, 3, 5], 14),
        ("4d6dl", [1, 6, 3, 5], 14),
        ("4d6dh1", [1, 6, 3, 5], 9),
        ("4d6kl2", [1, 6, 3, 5], 4),
        ("2d6!dl1", [6, 2, 5], 11),
        ("2d6!kh3", [4, 5], 9),
        ("1d6r1!", [1, 6, 1, 4], 10),
        ("2d6ro6!", [6, 6, 2, 3], 11),
        ("2d6!!cs>=8", [6, 2, 5], 1),
        ("2d6!cs>=5", [6, 2, 5], 2),
        ("3d6kh2<=3", [1, 2, 6], 1),
        ("4dF", [1, 1, 1, 2], -3),
        ("4dFcs>=1", [3, 3, 2, 1], 2),
        ("1d2!", [2] * 101, 202),
        ("1d2r1", [1] * 101, 1),
        ("1d2!+1d2!", [2] * 100 + [1, 2], 203),
    ],
)
def test_plain_dice(expression, faces, total):
    assert record(f"[roll]{expression}[/roll]", faces)["result"]["total"] == total


@pytest.mark.parametrize(("versus", "passes"), [("4", "456"), (">=4", "456"), ("<=4", "1234")])
def test_plain_targets_on_every_face(versus, passes):
    for face in range(1, 7):
        outcome = record(f"[roll]d6 vs {versus}[/roll]", [face])["result"]["outcome"]
        assert outcome == ("success" if str(face) in passes else "failure")


def test_a_roll_says_so_only_when_an_extra_die_was_denied():
    assert "capped" in describe_roll(record("[roll]1d2![/roll]", [2] * 101)).flags
    assert "capped" not in describe_roll(record("[roll]1d2![/roll]", [2] * 100 + [1])).flags
