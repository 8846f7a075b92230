"""The front page, and the list of public games."""

from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access.joining import waiting_requests
from games.access.readers import Reader
from games.access.requests import waiting_on
from games.forms.games import GameFilterForm
from games.models import Asked, Game, JoinRequest, Member, Thread
from games.reading.threads import list_threads

GAMES_PER_PAGE = 24


class Table(NamedTuple):
    """One of an account's games, with what is new in it."""

    reader: Reader
    unread: list[Thread]
    latest: int
    requests: int


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "games/welcome.html", {"games": _public_games()[:6]})
    members = Member.objects.filter(user=request.user).select_related("game")
    readers = [Reader(member.game, member.user_id, member.role) for member in members]
    asked = JoinRequest.objects.filter(user=request.user, game__public=True)
    unanswered = Asked.objects.filter(character__player=request.user, answer=None)
    asking = set(unanswered.values_list("character__game", flat=True))
    context = {
        "tables": sorted(map(_table, readers), key=_most_pressing),
        "waiting": [each for r in readers if r.game.pk in asking for each in waiting_on(r)],
        "asked": asked.filter(state=JoinRequest.State.WAITING).select_related("game"),
    }
    return render(request, "games/home.html", context)


@require_safe
def public_games(request: HttpRequest) -> HttpResponse:
    form = GameFilterForm(request.GET)
    form.is_valid()
    games = _public_games().filter(**{k: v for k, v in form.cleaned_data.items() if v})
    page = Paginator(games, GAMES_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "games/public_games.html", {"form": form, "page": page})


def _public_games() -> QuerySet[Game]:
    return Game.objects.filter(public=True).order_by("archived", "-wants_players", "-pk")


def _table(reader: Reader) -> Table:
    listed = sorted(
        list_threads(reader, archived=False), key=lambda each: -(each.last_post_id or 0)
    )
    return Table(
        reader,
        unread=[each.thread for each in listed if each.unread],
        latest=(listed[0].last_post_id or 0) if listed else 0,
        requests=waiting_requests(reader).count() if reader.is_gm else 0,
    )


def _most_pressing(table: Table) -> tuple[bool, bool, int]:
    return table.reader.game.archived, not table.unread, -table.latest
