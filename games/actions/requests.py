"""Storing the requests for rolls that a post makes, moves, withdraws or answers."""

from collections.abc import Mapping

from games.composing.requests import RequestDesk
from games.models import Asked, Audience, Post, RollRequest
from rolls.ledger import new_id


def store_requests(desk: RequestDesk, post: Post, placed: Mapping[str, Audience | None]) -> None:
    """`placed` gives the audience of each reference that the post's text now holds."""
    earlier = list(post.requests.all()) if post.last_revision > 1 else []
    made = [request for request, _ in desk.made]
    for request in [*earlier, *made]:
        request.post = post
        request.withdrawn = request.id not in placed
        request.audience = placed.get(request.id)
    RollRequest.objects.bulk_update(earlier, ["withdrawn", "audience"])
    RollRequest.objects.bulk_create(made)
    Asked.objects.bulk_create(
        Asked(key=new_id(), request=request, character=character)
        for request, characters in desk.made
        for character in characters
    )
