"""Noting facts about rolls as they happen, inside the transaction that makes them so."""

from collections.abc import Sequence

from games.models import Post, PostedRoll, Revision


def flag_new_rolls(rolls: Sequence[PostedRoll]) -> None:
    pass


def flag_edit(post: Post, revision: Revision) -> None:
    pass


def flag_deletion(post: Post) -> None:
    pass
