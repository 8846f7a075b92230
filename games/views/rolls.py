"""The roll log, and each roll's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access.games import load_game, view_as
from games.access.rolls import load_roll, visible_rolls
from games.reading.markings import result_html
from games.reading.rolls import show_rolls, with_records


@require_safe
def log(request: HttpRequest, game_id: int) -> HttpResponse:
    reader = view_as(load_game(request.user, game_id), request.GET.get("as"))
    rolls = show_rolls(with_records(visible_rolls(reader)).order_by("-seq")[:50])
    results = [result_html(roll, show_character=True) for roll in rolls]
    return render(request, "games/log.html", {"reader": reader, "results": results})


@require_safe
def roll(request: HttpRequest, roll_id: str) -> HttpResponse:
    reader, posted = load_roll(request.user, roll_id, request.GET.get("as"))
    results = [result_html(show_rolls([posted])[0], show_character=True)]
    return render(request, "games/log.html", {"reader": reader, "results": results})
