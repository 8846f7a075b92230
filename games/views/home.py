"""The front page, and the list of public games."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access.joining import waiting_requests
from games.access.readers import Reader
from games.forms.games import GameFilterForm
from games.models import Game, JoinRequest, Member
from games.reading.threads import list_threads

GAMES_PER_PAGE = 24


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "games/welcome.html", {"games": _public_games()[:6]})
    members = Member.objects.filter(user=request.user).select_related("game")
    tables = [_table(Reader(member.game, member.user_id, member.role)) for member in members]
    tables.sort(
        key=lambda table: (table["reader"].game.archived, not table["unread"], -table["latest"])
    )
    asked = JoinRequest.objects.filter(user=request.user, game__public=True)
    waiting = asked.filter(state=JoinRequest.State.WAITING).select_related("game")
    return render(request, "games/home.html", {"tables": tables, "asked": waiting})


@require_safe
def public_games(request: HttpRequest) -> HttpResponse:
    form = GameFilterForm(request.GET)
    form.is_valid()
    games = _public_games().filter(**{k: v for k, v in form.cleaned_data.items() if v})
    page = Paginator(games, GAMES_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "games/public_games.html", {"form": form, "page": page})


def _public_games() -> QuerySet[Game]:
    return Game.objects.filter(public=True).order_by("archived", "-wants_players", "-pk")


def _table(reader: Reader) -> dict[str, Any]:
    threads = list(list_threads(reader).filter(archived=False).order_by("-pk"))
    return {
        "reader": reader,
        "unread": [thread for thread in threads if thread.unread],
        "latest": max((thread.last_post_id or 0 for thread in threads), default=0),
        "requests": waiting_requests(reader).count() if reader.is_gm else 0,
    }
