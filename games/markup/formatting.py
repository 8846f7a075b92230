"""The formatting tags, in square and angle brackets, and the settings they take."""

import colorsys
import re
from typing import NamedTuple

from games.markup.addresses import link_address
from games.markup.letters import Letters

COLOURS = (
    "red", "orange", "aqua", "blue", "darkblue", "green", "darkgreen", "brown", "purple", "yellow",
    "pink", "royalred", "coral", "goldenrod", "seagreen", "periwinkle", "lavender", "rose", "gray",
)  # fmt: skip
VERBATIM = ("code", "noparse")

_BOTH = {
    "b", "i", "u", "s", "sup", "sub", "center", "quote", "spoiler", "table", "tr", "th", "td", "hr",
}  # fmt: skip
_SQUARE = {*_BOTH, *VERBATIM, "colour", "size", "ooc", "url", "img", "list", "item"}
_ANGLE = {*_BOTH, *COLOURS, "small", "large", "tt", "pre", "smallcaps"}
_ALSO_WRITTEN = {"color": "colour", "centre": "center", "grey": "gray", "*": "item"}
_NEAREST_COLOUR = {
    "grey": "gray", "silver": "gray", "cyan": "aqua", "teal": "seagreen", "navy": "darkblue",
    "lime": "green", "olive": "darkgreen", "maroon": "royalred", "darkred": "royalred",
    "crimson": "royalred", "gold": "goldenrod", "violet": "lavender", "indigo": "purple",
    "magenta": "pink", "fuchsia": "pink",
}  # fmt: skip
_HUE_LIMITS = (
    (15, "red"), (45, "orange"), (70, "yellow"), (160, "green"), (200, "aqua"), (255, "blue"),
    (295, "purple"), (345, "pink"), (361, "red"),
)  # fmt: skip

_TAG = re.compile(
    r"\[ *+(/?) *+([a-z]++|\*)(?:( *+=| )([^\[\]\n]{0,2000}+))?\]"
    r"|< *+(/?) *+([a-z]++)(?:( *+=| )([^\[\]<>\n]{0,200}+))?/?>",
    re.I | re.A,
)
_HEX_COLOUR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")
_SIZE = re.compile(r"([0-9]{1,3}) ?(px|pt|%)?")


class Tag(NamedTuple):
    """One opening or closing tag. `name` pairs the two; `element` and `value` go in the tree."""

    name: str
    closes: bool
    start: int
    end: int
    element: str = ""
    value: str = ""


def formatting_tag(letters: Letters, start: int) -> Tag | None:
    """The formatting tag at `start`, if there is one."""
    found = _TAG.match(letters.plain, start)
    if not found:
        return None
    square = found[2] is not None
    slash, word, sign, setting = (1, 2, 3, 4) if square else (5, 6, 7, 8)
    written = found[word].lower()
    name = _ALSO_WRITTEN.get(written, written)
    if written == "item" or name not in (_SQUARE if square else _ANGLE):
        return None
    value = letters.typed(*found.span(setting)).strip() if found[sign] else ""
    if found[slash]:
        return None if value else Tag(name, True, *found.span())
    if name == "hr" and value == "/":
        value = ""
    if value and found[sign] == " " and name not in ("quote", "spoiler"):
        return None
    meaning = _meaning(name, value.strip("\"'“”‘’ "))
    return Tag(name, False, *found.span(), *meaning) if meaning else None


def _meaning(name: str, value: str) -> tuple[str, str] | None:
    """The element and its value. A colour or size that we lack is no element, and no harm."""
    if name in ("quote", "spoiler"):
        return name, " ".join(value.split())
    if name == "url" and value:
        address = link_address(value)
        return (name, address) if address else None
    if name in ("colour", "size"):
        known = (_colour if name == "colour" else _size)(value.lower())
        return (name if known else "", known) if value else None
    if name == "list" and value:
        return name, value if value in ("a", "A", "i", "I") else "1"
    if value and name != "code":
        return None
    if name in COLOURS:
        return "colour", name
    return ("size", name) if name in ("small", "large") else (name, "")


def _colour(value: str) -> str:
    name = value.replace(" ", "")
    if name in COLOURS:
        return name
    if not (found := _HEX_COLOUR.fullmatch(name)):
        return _NEAREST_COLOUR.get(name, "")
    digits = found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1])
    hue, saturation, _ = colorsys.rgb_to_hsv(*(level / 255 for level in bytes.fromhex(digits)))
    if saturation < 0.15:
        return "gray"
    return next(colour for limit, colour in _HUE_LIMITS if hue * 360 < limit)


def _size(value: str) -> str:
    """Forums count sizes from 1 to 7, in pixels or in percent."""
    if not (found := _SIZE.fullmatch(value)):
        return {"tiny": "small", "small": "small", "large": "large", "huge": "large"}.get(value, "")
    number, unit = int(found[1]), found[2]
    if unit == "%" or (not unit and number >= 50):
        least, most = 100, 100
    elif unit or number > 7:
        least, most = 12, 16
    else:
        least, most = 3, 3
    return "small" if number < least else "large" if number > most else ""
