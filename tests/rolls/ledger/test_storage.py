"""The database refuses changes, and with its triggers gone, verification finds them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core import checks
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from rolls.ledger import audit, purge, triggers, verify_stored
from rolls.models import Entry, Ledger, Roll
from tests.rolls.ledger.play import played_ledger, post, tamper


def copy_of_roll(*, entry, seq):
    return (
        "INSERT INTO rolls_roll (id, entry_id, ledger_id, seq, stream, turn, roller, outcome, "
        f"visibility, time) SELECT 'copy', (SELECT id FROM rolls_entry WHERE seq = {entry}), "
        f"ledger_id, {seq}, stream, 99, roller, outcome, visibility, time FROM rolls_roll "
        "WHERE seq = 1"
    )


def assert_refused(statement):
    refused = pytest.raises(IntegrityError, match="append-only")
    with refused, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.mark.parametrize("table", ["rolls_entry", "rolls_roll"])
def test_raw_sql_cannot_change_a_record(ledger, table):
    connection.check_constraints()
    assert_refused(f"UPDATE {table} SET seq = seq + 100")
    assert_refused(f"DELETE FROM {table}")
    if connection.vendor == "sqlite":
        assert_refused(f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}")
    else:
        assert_refused(f"TRUNCATE {table} CASCADE")
        assert_refused(
            f"INSERT INTO {table} SELECT * FROM {table} ON CONFLICT (id) DO UPDATE SET seq = 99"
        )
    assert verify_stored(ledger).entries == 7


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has INSERT OR REPLACE.")
def test_replace_is_refused_by_every_unique_key_even_in_a_plain_connection(ledger):
    with connection.cursor() as cursor:
        [[recursive]] = cursor.execute("PRAGMA recursive_triggers")
        cursor.execute("PRAGMA recursive_triggers = OFF")
        try:
            for entry, seq, turn in ((1, 4, 99), (4, 1, 99), (4, 4, 1)):
                insert = copy_of_roll(entry=entry, seq=seq).replace("99", str(turn))
                assert_refused(insert.replace("INSERT", "REPLACE"))
        finally:
            cursor.execute(f"PRAGMA recursive_triggers = {recursive}")


def test_the_system_check_finds_missing_triggers_and_migrate_restores_them(transactional_db):
    def errors():
        return [error.id for error in checks.run_checks(tags=["database"], databases=["default"])]

    assert errors() == []
    triggers.remove(connection)
    assert errors() == ["rolls.E001"] * 12
    call_command("migrate", skip_checks=True, verbosity=0)
    assert errors() == []


def set_in(table, change, seq):
    return f"UPDATE rolls_{table} SET {change} WHERE seq = {seq}"


EDITS = {
    "reason": (2, set_in("entry", "body = replace(body, 'knife', 'sword')", 2)),
    "secret roll": (3, set_in("entry", "body = replace(body, 'secret', 'open')", 3)),
    "body respaced": (2, set_in("entry", "body = ' ' || body", 2)),
    "body nulled": (3, set_in("entry", "body = 'null'", 3)),
    "body not JSON": (2, set_in("entry", "body = '{'", 2)),
    "leaf": (2, set_in("entry", """leaf = replace(leaf, '"turn":1', '"turn":2')""", 2)),
    "entry kind": (2, set_in("entry", "kind = 'key'", 2)),
    "entry type": (4, set_in("entry", "type = 'roll.reveal'", 4)),
    "entry time": (4, set_in("entry", "time = '2020-01-01 00:00:00'", 4)),
    "tree": (3, set_in("entry", "subtrees = substr(subtrees, 1, 64)", 3)),
    "old checkpoint": (3, set_in("entry", "checkpoint = (SELECT checkpoint FROM rolls_ledger)", 3)),
    "event deleted": (4, "DELETE FROM rolls_entry WHERE seq = 4"),
    "roll id": (2, set_in("roll", "id = 'other'", 2)),
    "roll seq": (2, set_in("roll", "seq = 4", 2)),
    "roll stream": (2, set_in("roll", "stream = 9", 2)),
    "roll turn": (2, set_in("roll", "turn = 9", 2)),
    "roll roller": (2, set_in("roll", "roller = 'ua'", 2)),
    "roll outcome": (2, set_in("roll", "outcome = 'triumph'", 2)),
    "roll visibility": (3, set_in("roll", "visibility = 'open'", 3)),
    "roll time": (2, set_in("roll", "time = '2020-01-01 00:00:00'", 2)),
    "roll deleted": (2, "DELETE FROM rolls_roll WHERE seq = 2"),
    "roll added": (4, copy_of_roll(entry=4, seq=4)),
    "last entry deleted": (
        6,
        "DELETE FROM rolls_roll WHERE seq = 6",
        "DELETE FROM rolls_entry WHERE seq = 6",
    ),
    "head wound back": (
        None,
        "UPDATE rolls_ledger SET size = 6, "
        "checkpoint = (SELECT checkpoint FROM rolls_entry WHERE seq = 5)",
    ),
    "head's key": (None, "UPDATE rolls_ledger SET key_seq = 0"),
    "head's checkpoint": (None, "UPDATE rolls_ledger SET checkpoint = ''"),
    "origin": (None, "UPDATE rolls_ledger SET origin = 'mine'"),
}


@pytest.mark.parametrize("name", EDITS)
def test_with_the_triggers_dropped_an_edit_is_caught(ledger, name):
    entry, *statements = EDITS[name]
    tamper(*statements)
    report = verify_stored(ledger)
    assert (report.exit_status, report.fault.entry) == (1, entry)


def test_a_roll_moved_to_another_game_is_caught_in_both(ledger):
    other = played_ledger()
    tamper(
        f"UPDATE rolls_roll SET ledger_id = {other.pk}, seq = 4, stream = 9 "
        f"WHERE ledger_id = {ledger.pk} AND seq = 2"
    )
    assert verify_stored(ledger).fault.entry == 2
    assert "a row that the ledger does not" in str(verify_stored(other).fault)


def test_verification_reports_progress_and_lets_play_go_on(ledger, monkeypatch):
    monkeypatch.setattr(audit, "BATCH", 3)
    done = []
    report = verify_stored(ledger, progress=lambda count: (done.append(count), post(ledger)))
    assert (done, report.exit_status) == ([3, 6, 7], 0)


def test_purge_erases_one_ledger_and_leaves_the_others_guarded(ledger):
    other = played_ledger()
    purge(ledger)
    assert (Ledger.objects.get(), Entry.objects.count(), Roll.objects.count()) == (other, 7, 4)
    assert verify_stored(other).exit_status == 0
    assert_refused("DELETE FROM rolls_roll")


def test_others_can_read_during_a_purge_and_never_see_the_triggers_gone(transactional_db):
    ledger = played_ledger()

    def look():
        try:
            return Roll.objects.count(), triggers.missing(connection)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool, transaction.atomic():
        purge(ledger)
        assert pool.submit(look).result(timeout=20) == (4, [])
    assert (Roll.objects.count(), triggers.missing(connection)) == (0, [])


def test_a_purge_that_is_rolled_back_leaves_everything(transactional_db):
    ledger = played_ledger()
    with transaction.atomic():
        purge(ledger)
        transaction.set_rollback(True)
    assert verify_stored(ledger).entries == 7
    assert triggers.missing(connection) == []
