"""What the log's index holds for a roll, and how it finds an earlier try at the same check."""

import json
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.db.models import OuterRef, QuerySet

from games.models import PostedRoll
from games.models.flags import Listing
from games.search import fold

SOON_AFTER = timedelta(hours=1)


def listing_columns(posted: PostedRoll) -> dict[str, Any]:
    """For posting to fill, and for `rpol verify --all` to check."""
    roll, record = posted.roll, posted.roll.entry.data
    return {
        "game_id": posted.game_id,
        "thread_id": posted.post.thread_id,
        "seq": roll.seq,
        "time": roll.time,
        "roller": roll.roller,
        "outcome": roll.outcome,
        "terms": _terms(posted.character_id, record),
        "words": fold(f"{record['character']['name']} {record['reason'] or ''} {record['tag']}"),
    }


def _terms(character_id: int, record: dict[str, Any]) -> str:
    """A named stat or skill is the same check whatever its modifier. The reason never counts."""
    inputs = record["inputs"]
    named = inputs.get("stat") or inputs.get("skill")
    check = fold(named) if isinstance(named, str) else inputs
    written = json.dumps([character_id, record["roller"], check], sort_keys=True)
    return sha256(written.encode()).hexdigest()[:16]


def earlier_tries(listing: str = "", revision: str = "roll__revision") -> QuerySet[Listing]:
    """A subquery for an outer row that reaches a roll's listing and revision by these paths.

    Rolls sent together are not tries again: nobody had seen the first.
    """
    return Listing.objects.filter(
        terms=OuterRef(f"{listing}terms"),
        time__gte=OuterRef(f"{listing}time") - SOON_AFTER,
        time__lte=OuterRef(f"{listing}time"),
        roll__revision__lt=OuterRef(revision),
    )
