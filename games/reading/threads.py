"""A page of a thread, and lists of threads, with nothing counted that the reader may not see."""

from collections.abc import Iterable
from typing import TypedDict

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse
from django_stubs_ext import WithAnnotations

from games.access.posts import holds_something_for, reads_all_of
from games.access.readers import Reader
from games.access.threads import readable_threads
from games.models import Character, Post, ReadMark, Thread
from games.models.threads import POSTS_PER_PAGE, page_of
from games.reading.posts import ShownPost, show_posts
from rolls.prepared import prepared


def with_speakers(posts: QuerySet[Post]) -> QuerySet[Post]:
    unused = ("character__description", "character__notes", "character__numbers")
    return posts.select_related("character").defer(*unused)


def place_of(post: Post, viewing_as: Character | None = None) -> str:
    """Where a post stands in its thread."""
    query = {"page": page_of(post.number)} | ({"as": viewing_as.pk} if viewing_as else {})
    return reverse("thread", args=[post.thread_id], query=query, fragment=f"post-{post.key}")


def show_page(reader: Reader, thread: Thread, page: int) -> list[ShownPost]:
    """Pages go by number, so the last costs what the first does and is the same for everyone."""
    last = page * POSTS_PER_PAGE
    first = last - POSTS_PER_PAGE + 1 if page > 1 else 0
    posts = _numbered(thread.pk, first, last)
    for post in posts:
        post.thread = thread
    return show_in_thread(reader, posts)


@prepared
def _numbered(thread_id: int, first: int, last: int) -> QuerySet[Post]:
    posts = Post.objects.filter(thread=thread_id, number__gte=first, number__lte=last)
    return with_speakers(posts).order_by("number", "aside")


def show_in_thread(reader: Reader, found: Iterable[Post]) -> list[ShownPost]:
    """Posts of a thread that the reader can read, less those that hold nothing for them."""
    return [
        shown
        for shown in show_posts(reader, list(found))
        if shown.post.for_all or shown.tree or shown.rolls or reads_all_of(reader, shown.post)
    ]


def news(reader: Reader) -> QuerySet[Post]:
    """Posts that can count as new to this reader. Narrow it to a thread that they can read."""
    posts = Post.objects.filter(holds_something_for(reader), deleted=False, hidden=False)
    return posts.exclude(author=reader.user_id or 0)


class Activity(TypedDict):
    last_post_id: int | None
    last_read: int
    unread: bool


def list_threads(reader: Reader) -> QuerySet[WithAnnotations[Thread, Activity]]:
    """Each thread's activity counts only the posts that this reader can see."""
    posts = Post.objects.filter(holds_something_for(reader), thread=OuterRef("pk"))
    mark = ReadMark.objects.filter(user=reader.user_id or 0, thread=OuterRef("pk"))
    return readable_threads(reader).annotate(
        last_post_id=Subquery(posts.order_by("-pk").values("pk")[:1]),
        last_read=Coalesce(Subquery(mark.values("last_read")), 0),
        unread=Exists(news(reader).filter(thread=OuterRef("pk"), pk__gt=OuterRef("last_read"))),
    )
