"""The Django app that stores ledgers and their rolls."""

from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import post_migrate


class RollsConfig(AppConfig):
    name = "rolls"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from rolls.checks import check_triggers, restore_triggers
        from rolls.ledger.triggers import guard

        place = ("ledger_id", "seq")
        guard("rolls_entry", place)
        guard("rolls_roll", ("id",), ("entry_id",), place, ("ledger_id", "stream", "turn"))
        checks.register(check_triggers, checks.Tags.database)
        post_migrate.connect(restore_triggers, sender=self)
