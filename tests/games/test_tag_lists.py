"""A tag is named in three layers, which must agree."""

from games.composing.plans import GAME_HANDLERS
from games.markup.effects import ROLL
from games.markup.game_tags import GAME_TAGS
from games.turns.handlers import turn_handlers
from rolls.dice.reserved import RESERVED, TURN_TAGS


def test_each_tag_is_known_to_the_dice_and_has_a_handler():
    names = {syntax.name for syntax in GAME_TAGS}

    assert names - RESERVED == set(TURN_TAGS) - {"on"}  # A branch is the parser's own.
    assert names | {ROLL} == {*GAME_HANDLERS, *turn_handlers(None)}
