"""Sample plug-ins, laid out on disk as an installer would, so that a child process finds them."""

import importlib
import re
import sys
import textwrap
from html import unescape

from django.utils.html import strip_tags

from rolls.dice import registry

SOURCE = """\
import os, random, secrets, sys, time
from dataclasses import replace
from rolls.plugin import *

def parse(arguments, sheet):
    return {"target": sheet.value(arguments)}

def roll(inputs, dice):
    face = total = dice.roll(20)
TWIST
    return {"total": total, "outcome": "hit" if total >= inputs["target"] else "miss"}

ROLLER = Roller(
    name="duel", version=1, title="Duel", help="d20 against a target.", parse=parse, roll=roll,
    outcomes={"hit": Outcome("Hit", success=True), "miss": Outcome("Miss", success=False)},
    examples=[Example("10", [12], {"total": 12, "outcome": "hit"})],
)
"""
# In version 2, a 1 always hits.
SECOND_VERSION = """
def lucky(inputs, dice):
    result = roll(inputs, dice)
    return result | {"outcome": "hit"} if result["total"] == 1 else result
VERSIONS = [ROLLER, replace(ROLLER, version=2, roll=lucky)]
"""
DRIFT = "if face == 13: total = 14"


class Plugins:
    """Installs into one folder on the path. Each change is followed by a restart, in effect."""

    def __init__(self, folder):
        self.folder = folder
        self.modules = set()

    def duel(self, twist="", then=""):
        """`twist` runs inside `roll`, once the die is drawn, and `then` at the module's end."""
        self.add("duel", SOURCE.replace("TWIST", textwrap.indent(twist, "    ")) + then)
        return registry().latest("duel")

    def add(self, name, source):
        (self.folder / f"rpol_{name}.py").write_text(source)
        details = self.folder / f"rpol_{name}-1.dist-info"
        details.mkdir(exist_ok=True)
        (details / "METADATA").write_text(f"Metadata-Version: 2.1\nName: rpol-{name}\nVersion: 1\n")
        (details / "entry_points.txt").write_text(f"[rpol.rollers]\n{name} = rpol_{name}\n")
        self.modules.add(f"rpol_{name}")
        self.restart()

    def remove(self, name):
        (self.folder / f"rpol_{name}-1.dist-info/entry_points.txt").write_text("")
        self.restart()

    def restart(self):
        for module in self.modules:
            sys.modules.pop(module, None)
        importlib.invalidate_caches()
        registry.cache_clear()


def words(html):
    return " ".join(unescape(strip_tags(html)).split())


def section(html, name):
    return words(re.search(rf'<section id="{name}">(.*?)</section>', html, re.DOTALL)[1])


def hidden(html, name):
    return unescape(re.search(rf'type="hidden" name="{name}" value="([^"]*)"', html)[1])
