"""Who may read a game."""

from typing import Any, Protocol, TypeVar

from django.db.models import Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.http import Http404
from django.shortcuts import get_object_or_404

from games.access.readers import Reader, require_gm
from games.models import Character, Game, Member, Role

M = TypeVar("M", bound=Model)


class Visitor(Protocol):
    """An account, or Django's anonymous user."""

    @property
    def pk(self) -> int | None: ...


def role_of(user_id: int | None, game: str) -> Subquery:
    members = Member.objects.filter(game=OuterRef(game), user=user_id or 0)
    return Subquery(members.values("role"))


def with_role(
    rows: QuerySet[M], user_id: int | None, game: str, **lookup: object
) -> tuple[M, str | None]:
    """One row, and the account's role in the game that `game` leads to, in a single query."""
    found: Any = get_object_or_404(rows.annotate(role=role_of(user_id, game)), **lookup)
    return found, found.role


def admit(game: Game, user_id: int | None, role: str | None) -> Reader:
    if role is None and not game.public:
        raise Http404
    return Reader(game, user_id, role)


def reader_of(game_id: int, user_id: int | None) -> Reader:
    game, role = with_role(Game.objects.all(), user_id, "pk", pk=game_id)
    return admit(game, user_id, role)


def load_game(user: Visitor, game_id: int) -> Reader:
    return reader_of(game_id, user.pk)


def readable_games(user: Visitor) -> QuerySet[Game]:
    membership = Member.objects.filter(game=OuterRef("pk"), user=user.pk or 0)
    return Game.objects.filter(Q(public=True) | Exists(membership))


def view_as(reader: Reader, character_id: str | None) -> Reader:
    """The reader that a character's player is, for a GM who wants to check what they see."""
    if not character_id:
        return reader
    require_gm(reader, "view the game as a character")
    try:
        character = reader.game.characters.get(pk=int(character_id))
    except (ValueError, Character.DoesNotExist):
        raise Http404 from None
    # A GM's own character is shown as any player of it would see the game.
    player = reader.game.members.filter(user=character.player_id or 0, role=Role.PLAYER).first()
    return Reader(reader.game, player.user_id if player else None, Role.PLAYER, character)
