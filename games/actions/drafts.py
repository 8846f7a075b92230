"""Keeping unsent writing."""

from games.models import Post


def discard_sent_draft(*, user_id: int, post: Post, editing: bool, text: str) -> None:
    pass
