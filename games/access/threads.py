"""Who may read a thread, and who may write in it."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet, prefetch_related_objects
from django.http import Http404

from games.access.games import Visitor, admit, view_as, with_role
from games.access.readers import Reader
from games.models import Thread

_THREADS = Thread.objects.select_related("game")


def load_thread(
    user: Visitor, thread_id: int, as_: str | None = None, among: QuerySet[Thread] = _THREADS
) -> tuple[Reader, Thread]:
    """`among` lets a page fetch more of what it needs in the same query."""
    thread, role = with_role(among, user.pk, "game", pk=thread_id)
    reader = view_as(admit(thread.game, user.pk, role), as_)
    if not may_read_thread(reader, thread):
        raise Http404
    return reader, thread


def may_read_thread(reader: Reader, thread: Thread) -> bool:
    if reader.is_gm or not thread.is_restricted:
        return True
    if not thread.private:
        return thread.group_id in reader.group_ids
    if is_applicant(reader, thread):
        return True
    prefetch_related_objects([thread], "participants")
    return any(each.pk in reader.character_ids for each in thread.participants.all())


def readable_threads(reader: Reader) -> QuerySet[Thread]:
    threads = Thread.objects.filter(game=reader.game)
    if reader.is_gm:
        return threads
    seats = Thread.participants.through.objects.filter(character__in=reader.character_ids)
    return threads.filter(
        Q(private=False, group=None)
        | Q(group__in=reader.group_ids)
        | Q(private=True, pk__in=seats.values("thread"))
        | Q(private=True, applicant=reader.user_id or 0)
    )


def is_applicant(reader: Reader, thread: Thread) -> bool:
    return thread.applicant_id is not None and thread.applicant_id == reader.user_id


def why_not_write(reader: Reader, thread: Thread) -> str | None:
    """Why this reader may not post or edit in a thread that they can read."""
    if reader.viewing_as:
        return "You are viewing as a character, which can only look."
    if not reader.plays and not is_applicant(reader, thread):
        return "Only this game's players can post here."
    if reader.game.archived:
        return "This game is archived."
    if thread.archived:
        return "This thread is archived."
    if thread.closed and not reader.is_gm:
        return "This thread is closed."
    return None


def require_writable(reader: Reader, thread: Thread) -> None:
    if reason := why_not_write(reader, thread):
        raise PermissionDenied(reason)
