"""Short ways to read and roll a tag in tests."""

from rolls.dice import Actor, FixedDice, Sheet, Table, read_tag, run_roller

TRADER = {"WS": 45, "BS": 38, "S": 42, "Unnatural S": 5, "Ag": 30, "It": 33, "Dodge": 40}
MISFIT = {"*Drive": 30, "Kung-fu": 65, "Secret Agent": 55, "Notice": 45}
OFFICER = {"Coordination": 3, "Primitive Weaponry": 2, "Intellect": 4, "Perception": -1}


def plan(tag, sheet=None, **table):
    return read_tag(tag, Table(Actor(1, "Mike", Sheet(sheet or {})), **table))


def plan_one(tag, sheet=None, **table):
    (planned,) = plan(tag, sheet, **table)
    return planned


def record(tag, faces, sheet=None):
    """The roll's body as the ledger would hold it. Every face must be used."""
    planned, dice = plan_one(tag, sheet), FixedDice(faces)
    rolled = run_roller(planned.roller, planned.inputs, dice)
    assert dice.left == 0
    return {
        "character": {"number": 1, "name": planned.actor.name},
        "tag": tag,
        "reason": planned.reason,
        "roller": planned.roller.name,
        "version": planned.roller.version,
        "inputs": planned.inputs,
        "sheet": planned.sheet,
        "dice": rolled.dice,
        "result": rolled.result,
    }
