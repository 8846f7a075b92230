"""For site admins: reported posts, and purging a game."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from games.access.admins import load_any_game, load_report, require_admin
from games.actions import moderation as actions
from games.api.base import CURSOR, Serializer, View, page_of
from games.models import Report


class ReportSerializer(Serializer):
    id = serializers.IntegerField()
    game = serializers.IntegerField(source="game_id")
    reporter = serializers.CharField()
    author = serializers.CharField(source="post.author")
    reason = serializers.CharField()
    excerpt = serializers.CharField(allow_blank=True)
    hidden = serializers.BooleanField(source="post.hidden")
    settled = serializers.BooleanField()
    created = serializers.DateTimeField()


class SettlementSerializer(Serializer):
    action = serializers.ChoiceField(["dismiss", "hide", "show", "erase"])


class Reports(View):
    @extend_schema(parameters=[CURSOR], responses=page_of(ReportSerializer))
    def get(self, request: Request) -> Response:
        require_admin(request.user)
        reports = Report.objects.select_related("reporter", "post__author")
        return self.page(ReportSerializer, reports, order="-pk")


class Settle(View):
    @extend_schema(request=SettlementSerializer, responses=ReportSerializer)
    def post(self, request: Request, report_id: int) -> Response:
        report = load_report(request.user, report_id)
        match self.sent(SettlementSerializer)["action"]:
            case "dismiss":
                actions.dismiss_report(report=report)
            case "erase":
                actions.erase_post(report=report)
            case action:
                actions.hide_post(report=report, hidden=action == "hide")
        return Response(self.answer(ReportSerializer, load_report(request.user, report_id)))


class Purge(View):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, game_id: int) -> Response:
        """Destroy a game and its ledger."""
        actions.purge_game(game=load_any_game(request.user, game_id))
        return Response(status=status.HTTP_204_NO_CONTENT)
