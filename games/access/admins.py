"""What site admins may do. It gives them no view into any game."""

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from games.models import Game, Report


def require_admin(user: AbstractBaseUser | AnonymousUser) -> None:
    if not getattr(user, "is_staff", False):
        raise PermissionDenied("Only the site's admins can do that.")


def load_report(user: AbstractBaseUser | AnonymousUser, report_id: int) -> Report:
    require_admin(user)
    return get_object_or_404(Report.objects.select_related("game", "post"), pk=report_id)


def load_any_game(user: AbstractBaseUser | AnonymousUser, game_id: int) -> Game:
    require_admin(user)
    return get_object_or_404(Game, pk=game_id)
