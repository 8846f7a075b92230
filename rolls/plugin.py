"""All that an outside roller imports. These names are kept stable.

A plug-in's entry point, in the group `rpol.rollers`, names a module that has a `ROLLER`, and a
list of `VERSIONS` once there are several. It may also name either of those itself.
"""

from rolls.dice.arguments import try_roller
from rolls.dice.description import Description, Die, Override, Roll
from rolls.dice.refusal import Refusal
from rolls.dice.roller import Example, Field, Inputs, Outcome, Result, Roller
from rolls.dice.sheet import Sheet
from rolls.dice.sources import Dice, FixedDice
from rolls.dice.text import whole_number

__all__ = [
    "Description",
    "Dice",
    "Die",
    "Example",
    "Field",
    "FixedDice",
    "Inputs",
    "Outcome",
    "Override",
    "Refusal",
    "Result",
    "Roll",
    "Roller",
    "Sheet",
    "try_roller",
    "whole_number",
]
