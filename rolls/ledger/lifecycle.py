"""Starting a ledger, changing its keys, and erasing it."""

import secrets

from django.conf import settings
from django.db import connection, transaction

from rolls.ledger import triggers
from rolls.ledger.errors import LedgerError
from rolls.ledger.writer import writing
from rolls.models import Ledger


@transaction.atomic
def create_ledger() -> Ledger:
    origin = f"rpol/{settings.RPOL_INSTANCE}/{secrets.token_hex(16)}"
    with writing(Ledger.objects.create(origin=origin).pk) as writer:
        writer.rotate_keys("game created")
    return writer.ledger


def rotate_all(reason: str) -> int:
    """Give every ledger new keys, and return how many there are.

    A damaged ledger does not keep the others on their old keys: the error comes at the end.
    """
    ledgers = dict(Ledger.objects.order_by("pk").values_list("pk", "origin"))
    damaged = []
    for ledger_id, origin in ledgers.items():
        try:
            with transaction.atomic(), writing(ledger_id) as writer:
                writer.rotate_keys(reason)
        except LedgerError:
            damaged.append(origin)
    if damaged:
        raise LedgerError(
            f"{len(ledgers) - len(damaged)} of {len(ledgers)} ledgers have new keys. These do not "
            f"match their checkpoints, so run `rpol verify --all`: {', '.join(damaged)}"
        )
    return len(ledgers)


@transaction.atomic
def purge(ledger: Ledger) -> None:
    """Erase a whole ledger. Delete whatever refers to it or to its rolls first.

    Both databases change triggers within a transaction, so no other connection finds them gone.
    """
    with writing(ledger.pk), connection.cursor() as cursor:
        triggers.remove(connection)
        # Raw, because Django would load every row to look for references.
        cursor.execute("DELETE FROM rolls_roll WHERE ledger_id = %s", [ledger.pk])
        cursor.execute("DELETE FROM rolls_entry WHERE ledger_id = %s", [ledger.pk])
        Ledger.objects.filter(pk=ledger.pk).delete()
        triggers.install(connection)
