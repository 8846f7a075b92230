"""Who may follow an invitation, ask to join, or answer such a request."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from games.access.readers import Reader
from games.models import Invitation, JoinRequest


def _open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(game__archived=False)


def load_invitation(token: str) -> Invitation:
    return get_object_or_404(_open_invitations().select_related("game", "character"), token=token)


def invitation_is_open(token: str) -> bool:
    return _open_invitations().filter(token=token).exists()


def waiting_requests(reader: Reader) -> QuerySet[JoinRequest]:
    waiting = reader.game.join_requests.filter(state=JoinRequest.State.WAITING)
    return waiting if reader.is_gm else waiting.filter(user=reader.user_id or 0)


def why_not_ask_to_join(reader: Reader) -> str | None:
    if reader.plays:
        return "You already play in this game."
    if reader.game.archived:
        return "This game is archived."
    return None
