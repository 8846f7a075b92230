"""The Django app that stores ledgers and their rolls."""

from django.apps import AppConfig
from django.core import checks

from rolls.checks import check_triggers


class RollsConfig(AppConfig):
    name = "rolls"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        checks.register(check_triggers, checks.Tags.database)
