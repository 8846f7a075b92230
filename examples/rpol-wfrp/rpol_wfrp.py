"""Warhammer Fantasy Roleplay, fourth edition: d100 under a target, with success levels."""

from rolls.plugin import (
    Description,
    Dice,
    Example,
    Field,
    Inputs,
    Outcome,
    Refusal,
    Result,
    Roll,
    Roller,
    Sheet,
)


def parse(arguments: str, sheet: Sheet) -> Inputs:
    target = sheet.value(arguments)
    if not -100 <= target <= 200:
        raise Refusal(f"A target is from -100 to 200, and this one is {target}.")
    return {"target": target}


def tens(number: int) -> int:
    """The tens as they are written: 5 in 51, 10 in 100 and -1 in -15."""
    return number // 10 if number >= 0 else -(-number // 10)


def roll(inputs: Inputs, dice: Dice) -> Result:
    face, target = dice.roll(100), inputs["target"]
    succeeds = face <= 5 or face <= min(target, 95)
    return {
        "roll": face,
        "success_level": tens(target) - tens(face),
        "outcome": "success" if succeeds else "failure",
    }


def describe(rolled: Roll) -> Description:
    target, face = rolled.inputs["target"], rolled.result["roll"]
    level = f"{rolled.result['success_level']:+}"
    if face <= 5:
        flags, why = ["automatic_success"], "1 to 5 always succeeds."
    elif face >= 96:
        flags, why = ["automatic_failure"], "96 to 100 always fails."
    else:
        flags, why = [], f"That is {'at or under' if face <= target else 'over'} {target}."
    return Description(
        parts=rolled.dice,
        against=f"vs {target}",
        notes=[f"{level} SL", *(["automatic"] if flags else [])],
        flags=flags,
        steps=[
            f"The d100 shows {face}. {why}",
            f"The target's tens ({tens(target)}) less the roll's ({tens(face)}) give a success "
            f"level of {level}.",
        ],
    )


ROLLER = Roller(
    name="wfrp",
    version=1,
    title="Warhammer Fantasy 4th edition",
    usage="TARGET",
    help=(
        "Roll d100 against a target from -100 to 200, typed or named from the sheet. At "
        "or under it succeeds, but 1 to 5 always succeeds and 96 to 100 always fails.\n\n"
        "The success level (SL) is the target's tens less the roll's tens."
    ),
    parse=parse,
    roll=roll,
    describe=describe,
    summarise=lambda inputs: f"d100 vs {inputs['target']}",
    outcomes={
        "success": Outcome("Success", success=True),
        "failure": Outcome("Failure", success=False),
    },
    flags={"automatic_success": "Automatic success", "automatic_failure": "Automatic failure"},
    fields=[Field("target", "Target or skill", "name", required=True)],
    total_key="success_level",
    probes=["51", "-15"],
    examples=[
        Example("51", [37], {"roll": 37, "success_level": 2, "outcome": "success"}),
        Example(
            "Dodge",
            [62],
            {"roll": 62, "success_level": -2, "outcome": "failure"},
            sheet={"Dodge": 45},
            note="The target comes from the sheet.",
        ),
        Example(
            "120",
            [97],
            {"roll": 97, "success_level": 3, "outcome": "failure"},
            note="96 to 100 fails, however high the target.",
        ),
    ],
)
