"""Outside rollers, well made and badly made."""

from dataclasses import replace
from importlib.metadata import EntryPoint

import pytest

from rolls.dice import Registry, WrongDice, as_text, describe_roll, registry, run_roller
from rolls.plugin import Description, Example, FixedDice, Outcome, Refusal, Roller, whole_number
from tests.rolls.dice.playing import plan, plan_one, record


def roll(inputs, dice):
    total = dice.roll(6) + dice.roll(6) + inputs["bonus"]
    return {"total": total, "outcome": "hit" if total >= 7 else "miss"}


MOVE = Roller(
    name="move",
    version=1,
    title="Move",
    help="Roll 2d6 and add a bonus. 7 or more is a hit.",
    examples=[Example("1", [3, 3], {"total": 7, "outcome": "hit"})],
    outcomes={"hit": Outcome("A hit", success=True), "miss": Outcome("A miss", success=False)},
    parse=lambda arguments, sheet: {"bonus": whole_number(arguments)},
    roll=roll,
)
VERSIONS = [MOVE, replace(MOVE, version=2, aliases=["pbta"])]
USURPER = replace(MOVE, name="lug", version=2)
ALIASED = replace(MOVE, name="other", aliases=["dice"])
FORMATTING = replace(MOVE, name="quote")
FRAGILE = replace(MOVE, parse=lambda arguments, sheet: {"bonus": int(arguments)})
MUTE = replace(MOVE, describe=lambda rolled: 1 / 0)
SLOPPY = replace(MOVE, describe=lambda rolled: Description([*rolled.dice, 1], 7, tone='"><b'))


def points(*names):
    return [EntryPoint(name, f"{__name__}:{name}", "rpol.rollers") for name in names]


@pytest.fixture
def install(monkeypatch):
    def install(name):
        monkeypatch.setitem(
            registry.__wrapped__.__globals__, "entry_points", lambda group: points(name)
        )
        registry.cache_clear()

    yield install
    registry.cache_clear()


def test_bad_plugins_are_listed_and_stop_nothing():
    bad = ["ALIASED", "FORMATTING", "MISSING", "USURPER", "roll"]
    found = Registry(plugins=points(*bad, "VERSIONS"))
    assert [failure.name for failure in found.failures] == bad
    assert found.tag_names == {"lug", "stat", "statroll", "ua", "roll", "dice", "move", "pbta"}
    assert (found.latest("lug").version, found.latest("PbtA").version) == (1, 2)
    assert (found.get("move", 1), found.get("move", 3)) == (MOVE, None)


def test_a_plugin_gets_tags_sheets_and_a_description(install):
    install("MOVE")
    planned = plan_one("[roll]secret move {Cool}[/roll]", {"Cool": -1})
    assert (planned.summary, planned.dice_count) == ("Move: bonus -1", 2)
    assert planned.sheet == [{"name": "Cool", "value": -1}]
    assert as_text(describe_roll(record("[move 1 # Dash]", [3, 3]))) == "Dash Move 3 3 = 7 · A hit"
    with pytest.raises(Refusal, match=r"Try: \[move\]1\[/move\]"):
        plan("[move]x[/move]")


def test_a_fault_in_parse_is_a_refusal(install):
    install("FRAGILE")
    with pytest.raises(Refusal, match="failed to read"):
        plan("[move]x[/move]")


def test_a_roll_is_described_whatever_became_of_its_roller(install):
    install("MUTE")
    body = record("[move]1[/move]", [3, 3])
    assert as_text(describe_roll(body)) == "Move 3 3 = 7 · A hit"
    assert as_text(describe_roll(body | {"version": 9})) == "move 3 3 = 7 · Hit"
    failed = body | {"result": {"error": "roller failed"}}
    assert as_text(describe_roll(failed)) == "Move 3 3 · The roller failed"
    install("SLOPPY")
    assert as_text(describe_roll(body)) == "3 3 1 = 7 · A hit"


@pytest.mark.parametrize(
    "finish",
    [
        lambda dice: 1 / 0,
        lambda dice: dice.roll(1),
        lambda dice: [1],
        *(lambda dice, bad=bad: {"a": [bad]} for bad in (0.5, 2**53, "\x00", "\ud800", {1}, b"")),
        *(lambda dice, key=key: {key: 1} for key in ("é", 1)),
    ],
)
def test_a_failed_roll_keeps_its_dice(finish):
    roller = replace(MOVE, roll=lambda inputs, dice: dice.roll(6) and finish(dice))
    rolled = run_roller(roller, {}, FixedDice([4]))
    assert rolled == ([{"sides": 6, "face": 4}], {"error": "roller failed"})


def test_a_roller_cannot_draw_for_ever():
    roller = replace(MOVE, roll=lambda inputs, dice: {"total": sum(iter(lambda: dice.roll(6), 0))})
    rolled = run_roller(roller, {}, FixedDice([1] * 2000))
    assert (len(rolled.dice), rolled.result) == (1100, {"error": "roller failed"})


@pytest.mark.parametrize("faces", [[3], [3, 7], [0, 3], [True, 3]])
def test_wrong_dice_pass_through(faces):
    with pytest.raises(WrongDice):
        run_roller(MOVE, {"bonus": 0}, FixedDice(faces))
