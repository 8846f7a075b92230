"""All that an outside roller imports. These names are kept stable.

A plug-in's entry point, in the group `rpol.rollers`, names a `Roller`, or a sequence of them
when there are several versions.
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
