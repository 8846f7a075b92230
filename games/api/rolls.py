"""Recorded rolls, and the ledger that holds them."""

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from games.access.rolls import find_roll, sent_to_gm, visible_rolls
from games.api.base import CURSOR, VIEW_AS, View, page_of
from games.api.records import RollSerializer
from games.reading.rolls import ShownRoll, show_rolls, with_records


class Rolls(View):
    @extend_schema(parameters=[CURSOR, VIEW_AS], responses=page_of(RollSerializer))
    def get(self, request: Request, game_id: int) -> Response:
        """The rolls that you may see, newest first."""
        rolls = with_records(visible_rolls(self.reader(game_id)))
        return self.page(RollSerializer, rolls, order="-seq", show=show_rolls)


class OneRoll(View):
    @extend_schema(parameters=[VIEW_AS], responses=RollSerializer)
    def get(self, request: Request, roll_id: str) -> Response:
        reader, roll = find_roll(request.user, roll_id, self.as_)
        if visible_rolls(reader).filter(pk=roll.pk).exists():
            return Response(self.answer(RollSerializer, show_rolls([roll])[0]))
        if sent_to_gm(reader, roll):
            return Response(self.answer(RollSerializer, ShownRoll(roll, sealed=True)))
        raise Http404


urlpatterns = [
    path("games/<int:game_id>/rolls/", Rolls.as_view(), name="rolls"),
    path("rolls/<slug:roll_id>/", OneRoll.as_view(), name="roll"),
]
