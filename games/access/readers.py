"""A reader: one account, or a visitor, at one game's table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Count, F, QuerySet

from games.audiences import Rule, admits, key_of
from games.models import Audience, Character, Game, Role
from games.models.characters import BRIEF
from games.models.games import GM_ROLES
from rolls.prepared import prepared


@prepared
def _played_by(game_id: int, user_id: int) -> QuerySet[Any]:
    return _with_standing().filter(game=game_id, player=user_id)


def _with_standing() -> QuerySet[Any]:
    """A row for each of a character's groups and languages."""
    return Character.objects.only(*BRIEF).annotate(group=F("groups"), language=F("languages"))


@dataclass(frozen=True)
class Reader:
    game: Game
    user_id: int | None = None
    role: str | None = None
    viewing_as: Character | None = None

    @property
    def is_gm(self) -> bool:
        return self.role in GM_ROLES

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def is_member(self) -> bool:
        return self.role is not None

    @property
    def plays(self) -> bool:
        return self.is_gm or self.role == Role.PLAYER

    @property
    def account_id(self) -> int:
        """The account behind a write. A visitor has none, and "view as" only looks."""
        if self.viewing_as:
            raise PermissionDenied("You are viewing as a character, which can only look.")
        if self.user_id is None:
            raise PermissionDenied("Log in first.")
        return self.user_id

    @property
    def author_id(self) -> int | None:
        """Whose own secrets this reader gets. That right ends on leaving the game."""
        return self.user_id if self.is_member else None

    @property
    def query(self) -> str:
        """What a link needs to stay in "view as"."""
        return f"?as={self.viewing_as.pk}" if self.viewing_as else ""

    @cached_property
    def characters(self) -> list[Character]:
        """Those that this reader plays, with only what a list of names needs."""
        return list({character.pk: character for character in self._standing}.values())

    @cached_property
    def character_ids(self) -> frozenset[int]:
        return frozenset(character.pk for character in self._standing)

    @cached_property
    def group_ids(self) -> frozenset[int]:
        return frozenset(row.group for row in self._standing if row.group)

    @cached_property
    def keys(self) -> frozenset[str]:
        """Everything that a private line could name to reach this reader, as it stands now."""
        return frozenset(
            [key_of("character", pk) for pk in self.character_ids]
            + [key_of("group", pk) for pk in self.group_ids]
            + [key_of("language", row.language) for row in self._standing if row.language]
        )

    def groups_of(self, character: Character) -> set[int]:
        """For a character that this reader plays."""
        return {row.group for row in self._standing if row.pk == character.pk}

    def is_among(self, rule: Rule) -> bool:
        return admits(rule, self.keys)

    def audiences(self) -> QuerySet[Audience]:
        """The list filter that answers as `is_among` does."""
        return (
            Audience.objects.filter(game=self.game, members__key__in=sorted(self.keys))
            .alias(matched=Count("members__level", distinct=True))
            .filter(matched=F("levels"))
        )

    @cached_property
    def _standing(self) -> list[Any]:
        if self.viewing_as:
            return list(_with_standing().filter(game=self.game.pk, pk=self.viewing_as.pk))
        return _played_by(self.game.pk, self.user_id or 0) if self.plays else []


def require_player(reader: Reader, to: str) -> None:
    if not reader.plays:
        raise PermissionDenied(f"Only this game's players can {to}.")


def require_gm(reader: Reader, to: str) -> None:
    if not reader.is_gm:
        raise PermissionDenied(f"Only a GM can {to}.")


def require_owner(reader: Reader, to: str) -> None:
    if not reader.is_owner:
        raise PermissionDenied(f"Only the game's owner can {to}.")


def require_running(reader: Reader) -> None:
    if reader.game.archived:
        raise PermissionDenied("This game is archived. A GM can reopen it in its settings.")
