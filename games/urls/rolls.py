"""Routes for recorded rolls."""

from django.urls import path

from games.views import rolls

urlpatterns = [
    path("games/<int:game_id>/rolls/", rolls.log, name="roll_log"),
    path("rolls/<slug:roll_id>/", rolls.roll, name="roll"),
]
