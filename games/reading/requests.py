"""A request for a roll, with as much of its answers as one reader may see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.template.loader import render_to_string

from games.access.characters import controls, is_played_by, may_know
from games.access.readers import Reader
from games.access.threads import why_not_write
from games.models import Asked, Post, RollRequest
from games.reading.rolls import ShownRoll, cited_rolls


class ShownAnswer(NamedTuple):
    """`waiting` is None for a reader who may not know: the answer could be a hidden roll."""

    asked: Asked
    roll: ShownRoll | None = None
    waiting: bool | None = None
    may_answer: bool = False

    @property
    def tag(self) -> str:
        """What to put in the reply. A request made in private is answered in private."""
        tag = f"[answer {self.asked.key}]"
        return f"[Private to GM: {tag}]" if self.asked.request.audience_id else tag

    @property
    def result(self) -> str:
        if self.roll is None:
            return ""
        told = self.roll.description
        said = ", ".join(filter(None, [told.total, told.verdict])) or "rolled"
        return f"{said} (voided)" if self.roll.voided else said


@dataclass(frozen=True)
class ShownRequest:
    request: RollRequest
    answers: Sequence[ShownAnswer]

    @property
    def html(self) -> str:
        return render_to_string("games/parts/request.html", {"shown": self}).strip()

    @property
    def text(self) -> str:
        names = ", ".join(answer.asked.character.name for answer in self.answers)
        return f"(The GM asks {names or 'someone'} to roll {self.request.terms})"


def requests_in(
    reader: Reader, posts: Sequence[Post], ids: Collection[str]
) -> dict[str, ShownRequest]:
    """Those of `ids` that are requests made in these posts."""
    if not ids:
        return {}
    by_key = {post.pk: post for post in posts}
    found = Asked.objects.filter(request__in=ids, request__post__in=by_key).order_by("pk")
    everyone = list(found.select_related("request", "character"))
    rolls = cited_rolls(reader, [asked.answer_id for asked in everyone if asked.answer_id])
    requests = {asked.request_id: asked.request for asked in everyone}
    for request in requests.values():
        request.post = by_key[request.post_id]
    return {
        pk: ShownRequest(
            request,
            [
                _answer(reader, asked, request, rolls.get(asked.answer_id or ""))
                for asked in everyone
                if asked.request_id == pk and may_know(reader, asked.character)
            ],
        )
        for pk, request in requests.items()
    }


def _answer(
    reader: Reader, asked: Asked, request: RollRequest, roll: ShownRoll | None
) -> ShownAnswer:
    if roll is None and not controls(reader, asked.character):
        return ShownAnswer(asked)
    waiting = asked.answer_id is None
    mine = is_played_by(reader, asked.character) and not asked.character.retired
    can_post = not request.withdrawn and why_not_write(reader, request.post.thread) is None
    return ShownAnswer(asked, roll, waiting, waiting and mine and can_post)
