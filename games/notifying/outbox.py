"""Mail that is waiting to go."""

from games.models import Post


def announce(post: Post) -> None:
    pass
