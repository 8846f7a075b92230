"""The posts that have come since a page was drawn."""

import re
from typing import NamedTuple

from django.db.models import QuerySet

from games.access.posts import holds_something_for
from games.access.readers import Reader
from games.models import Post, Thread
from games.models.threads import POSTS_PER_PAGE
from games.reading.posts import ShownPost
from games.reading.threads import show_in_thread, with_speakers

_BOOKMARK = re.compile(r"([0-9]{1,9})\.([a-z0-9]{0,12})")


class Bookmark(NamedTuple):
    """The last post that a reader has seen, by its number and its key.

    Neither counts what is hidden from them, and the number still serves if the post is lost.
    """

    number: int
    key: str = ""

    @classmethod
    def at(cls, post: Post) -> "Bookmark":
        return cls(post.number, post.key)

    @classmethod
    def read(cls, text: str) -> "Bookmark | None":
        found = _BOOKMARK.fullmatch(text)
        return cls(int(found[1]), found[2]) if found else None

    def __str__(self) -> str:
        return f"{self.number}.{self.key}"

    def and_later(self, thread_id: int) -> QuerySet[Post]:
        """Whoever may read them: the asides that share its number, and every post since."""
        posts = Post.objects.filter(thread=thread_id, number__gte=self.number)
        return posts.exclude(number=self.number, aside=0)


def latest_bookmark(reader: Reader, thread: Thread) -> Bookmark:
    posts = thread.posts.filter(holds_something_for(reader)).order_by("-number", "-aside")
    return Bookmark(*(posts.values_list("number", "key").first() or (0, "")))


def arrivals(
    reader: Reader, thread: Thread, seen: Bookmark, *, limit: int | None = POSTS_PER_PAGE
) -> list[ShownPost]:
    """The next posts after the bookmark that hold something for this reader."""
    later = seen.and_later(thread.pk)
    if not later.exclude(key=seen.key).exists():
        return []
    later = later.filter(holds_something_for(reader))
    if marked := later.filter(number=seen.number, key=seen.key).values_list("aside").first():
        later = later.exclude(number=seen.number, aside__lte=marked[0])
    found = list(with_speakers(later).order_by("number", "aside")[:limit])
    for post in found:
        post.thread = thread
    return show_in_thread(reader, found)
