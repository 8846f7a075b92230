"""Recorded rolls, with what GMs have said of them, ready to show."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from games.access.readers import Reader
from games.access.rolls import may_see_in_post, sent_to_gm, visible_rolls
from games.models import Event, Post, PostedRoll
from rolls.dice import Description, describe_roll


@dataclass(frozen=True)
class ShownRoll:
    """A sealed roll is its author's view of a `gm` roll: an id and a visibility, and no record."""

    posted: PostedRoll
    verdicts: Sequence[Event] = ()
    sealed: bool = False

    @property
    def id(self) -> str:
        return self.posted.roll_id

    @property
    def record(self) -> dict[str, Any]:
        """The roll's body in the ledger: the one source of all that any view shows."""
        if self.sealed:
            return {"id": self.id, "visibility": self.posted.visibility}
        record = self.posted.roll.entry.data
        return record | {"tag": "", "reason": None} if self.posted.post.hidden else record

    @property
    def description(self) -> Description:
        return describe_roll(self.record)

    @property
    def voided(self) -> bool:
        return any(event.type == Event.Type.VOID for event in self.verdicts)


# A post's own rolls by id, in ledger order. None stands for one that the reader may not see.
OwnRolls = dict[str, ShownRoll | None]


def with_records(rolls: QuerySet[PostedRoll]) -> QuerySet[PostedRoll]:
    return rolls.select_related("roll__entry", "post__thread", "character").defer("post__tree")


def show_rolls(rolls: Iterable[PostedRoll]) -> list[ShownRoll]:
    """For rolls that came through `access.rolls`."""
    rolls = list(rolls)
    verdicts = _verdicts(rolls)
    return [ShownRoll(roll, verdicts[roll.pk]) for roll in rolls]


def rolls_in(reader: Reader, posts: Sequence[Post]) -> dict[int, OwnRolls]:
    """The rolls of posts that this reader can read, by each post's primary key."""
    by_key = {post.pk: post for post in posts}
    found = PostedRoll.objects.filter(post__in=by_key).select_related("roll__entry", "audience")
    rolls = sorted(found, key=lambda roll: roll.seq)
    verdicts = _verdicts(rolls)
    own: dict[int, OwnRolls] = {pk: {} for pk in by_key}
    for roll in rolls:
        roll.post = by_key[roll.post_id]
        own[roll.post_id][roll.pk] = _for_reader(reader, roll, verdicts[roll.pk])
    return own


def cited_rolls(reader: Reader, ids: Collection[str]) -> dict[str, ShownRoll]:
    """Those of these rolls that the reader could find in the game's log."""
    if not ids:
        return {}
    shown = show_rolls(with_records(visible_rolls(reader).filter(pk__in=ids)))
    return {roll.id: roll for roll in shown}


def _for_reader(reader: Reader, roll: PostedRoll, verdicts: list[Event]) -> ShownRoll | None:
    revealed = any(event.type == Event.Type.REVEAL for event in verdicts)
    if may_see_in_post(reader, roll, roll.post, revealed=revealed):
        return ShownRoll(roll, verdicts)
    return ShownRoll(roll, sealed=True) if sent_to_gm(reader, roll) else None


def _verdicts(rolls: Sequence[PostedRoll]) -> dict[str, list[Event]]:
    verdicts: dict[str, list[Event]] = defaultdict(list)
    events = Event.objects.filter(roll__in=[roll.pk for roll in rolls]).select_related("entry")
    for event in events.order_by("seq") if rolls else ():
        verdicts[str(event.roll_id)].append(event)
    return verdicts
