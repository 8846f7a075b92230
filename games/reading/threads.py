"""A page of a thread, and lists of threads, with nothing counted that the reader may not see."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.urls import reverse

from games.access.posts import holds_something_for, reads_all_of
from games.access.readers import Reader
from games.access.threads import last_read_by, readable_threads
from games.models import Character, Post, Thread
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
    return _by_others(reader.user_id or 0).filter(holds_something_for(reader))


class Listed(NamedTuple):
    """`last_post_id` is the newest post that holds something for all the thread's readers."""

    thread: Thread
    last_post_id: int | None
    unread: bool


def list_threads(reader: Reader, *, archived: bool) -> list[Listed]:
    threads = readable_threads(reader).filter(archived=archived).select_related("group").in_bulk()
    rows = [row for row in _activity(reader.game.pk, reader.user_id or 0) if row.pk in threads]
    unread = {row.pk for row in rows if row.new_post}
    # Only asides need asking whom they are for, which costs more than all the rest.
    if doubtful := [row.pk for row in rows if row.new_aside and not row.new_post]:
        unread |= _with_news(reader, doubtful)
    return [Listed(threads[row.pk], row.last_post_id, row.pk in unread) for row in rows]


@prepared
def _activity(game_id: int, user_id: int) -> QuerySet[Any, Any]:
    latest = Post.objects.filter(thread=OuterRef("pk"), for_all=True).order_by("-pk")
    new = _past_the_mark(_by_others(user_id))
    rows: QuerySet[Any, Any] = (
        _marked(Thread.objects.filter(game=game_id), user_id)
        .annotate(
            last_post_id=Subquery(latest.values("pk")[:1]),
            new_post=Exists(new.filter(for_all=True)),
            new_aside=Exists(new.filter(for_all=False)),
        )
        .values_list("pk", "last_post_id", "new_post", "new_aside", named=True)
    )
    return rows


def _with_news(reader: Reader, thread_ids: list[int]) -> set[int]:
    threads = _marked(Thread.objects.filter(pk__in=thread_ids), reader.user_id or 0)
    return set(threads.filter(Exists(_past_the_mark(news(reader)))).values_list("pk", flat=True))


def _by_others(user_id: int) -> QuerySet[Post]:
    return Post.objects.filter(deleted=False, hidden=False).exclude(author=user_id)


def _marked(threads: QuerySet[Thread], user_id: int) -> QuerySet[Any]:
    return threads.alias(mark=last_read_by(user_id))


def _past_the_mark(posts: QuerySet[Post]) -> QuerySet[Post]:
    return posts.filter(thread=OuterRef("pk"), pk__gt=OuterRef("mark"))
