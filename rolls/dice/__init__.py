"""Roll tags, sheets, rollers and odds. Nothing here imports Django."""

from rolls.dice.description import Description, Die, Override, Roll, as_text
from rolls.dice.refusal import Refusal
from rolls.dice.roller import Example, Field, Outcome, Roller, write_arguments
from rolls.dice.running import Rolled, run_roller
from rolls.dice.sheet import Sheet
from rolls.dice.sources import Dice, FixedDice, RandomDice, WrongDice
from rolls.dice.table import Actor, PlannedRoll, Table
from rolls.dice.text import check_text, fold_name

__all__ = [
    "Actor",
    "Description",
    "Dice",
    "Die",
    "Example",
    "Field",
    "FixedDice",
    "Outcome",
    "Override",
    "PlannedRoll",
    "RandomDice",
    "Refusal",
    "Roll",
    "Rolled",
    "Roller",
    "Sheet",
    "Table",
    "WrongDice",
    "as_text",
    "check_text",
    "fold_name",
    "run_roller",
    "write_arguments",
]
