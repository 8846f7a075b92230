"""The outbox against servers that are down, slow or unwilling, and senders that race or crash."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from games.models.notifications import Letter
from games.notifying import sender, sending
from games.notifying.sending import Outcome, send_due_mail
from rpol.server import Server


@pytest.fixture
def waiting(table, follow):
    """One mail for Bob is in the outbox."""
    follow(table.bob)
    table.ann.post(table.thread, "Hello.")


def in_its_own_connection(work):
    try:
        return work()
    finally:
        connection.close()


def test_a_dead_server_is_tried_less_and_less_and_loses_nothing(smtp, clock, waiting):
    smtp.stop()
    tries = []
    for _ in range(8):
        tries.append(send_due_mail()[Outcome.WILL_RETRY])
        clock.advance(seconds=16)
    assert tries == [1, 1, 0, 1, 0, 0, 0, 1]
    smtp.start()
    clock.advance(hours=1)
    assert len(smtp.collect()) == 1


def test_a_silent_server_times_out(settings, waiting):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = silent.getsockname()[1], 0.05
        assert send_due_mail() == {Outcome.WILL_RETRY: 1}


@pytest.mark.parametrize(
    ("command", "answer", "outcome"),
    [
        ("RCPT", "450 Greylisted", Outcome.WILL_RETRY),
        ("DATA", "451 Later", Outcome.WILL_RETRY),
        ("MAIL", "553 Unknown sender", Outcome.WILL_RETRY),
        ("RCPT", "530 Log in first", Outcome.WILL_RETRY),
        ("RCPT", "550 No such reader@mail.example", Outcome.REFUSED),
        ("DATA", "554 Unwanted", Outcome.REFUSED),
        ("QUIT", "421 Gone", Outcome.SENT),
    ],
)
def test_only_a_permanent_refusal_ends_a_mail(
    table, smtp, waiting, caplog, command, answer, outcome
):
    smtp.refuse[command] = answer
    assert send_due_mail() == {outcome: 1}
    assert Letter.objects.exists() == (outcome is Outcome.WILL_RETRY)
    told = "could not be delivered" in table.bob.page("/notifications/")
    assert told == (outcome is Outcome.REFUSED)
    assert "@" not in "".join(r.getMessage() for r in caplog.records if r.name.startswith("games"))


def test_it_gives_up_after_days_of_trying(table, smtp, clock, waiting):
    smtp.refuse["RCPT"] = "450 Full"
    clock.advance(days=30)  # Time that the site was down does not count.
    left = []
    for _ in range(3):
        send_due_mail()
        left.append(Letter.objects.count())
        clock.advance(days=3)
    assert left == [1, 1, 0]
    assert table.bob.ok("get", "notifications/")["undelivered"]


def test_a_crash_loses_nothing_and_a_repeat_has_the_same_id(smtp, clock, waiting, monkeypatch):
    def crash(*args):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(sending, "_settle", crash)
        with pytest.raises(SystemExit):
            send_due_mail()
    [first] = smtp.collect()
    clock.advance(minutes=6)
    [again] = smtp.collect()
    assert first["Message-ID"] == again["Message-ID"]
    assert not Letter.objects.exists()


def test_a_mail_that_cannot_be_written_holds_up_no_other(table, smtp, waiting, monkeypatch):
    table.ann.post(table.thread, "Fine.")
    plain = sending.mail.unspoiled_text_of
    monkeypatch.setattr(
        sending.mail, "unspoiled_text_of", lambda s: plain(s) if "Fine" in s.text else 1 / 0
    )
    assert send_due_mail() == {Outcome.WILL_RETRY: 1, Outcome.SENT: 1}


@pytest.mark.django_db(transaction=True)
def test_racing_senders_send_each_mail_once(table, smtp, follow, clock):
    follow(table.ann, "daily")
    follow(table.bob)
    for number in range(5):
        table.gm.post(table.thread, f"Post {number}.")
    clock.advance(days=1)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(in_its_own_connection, [send_due_mail] * 4))
    assert len({mail.text for mail in smtp.inbox}) == len(smtp.inbox) == 6
    assert not Letter.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_hanging_server_holds_up_no_post(table, smtp, waiting):
    hanging, release = threading.Event(), threading.Event()
    smtp.on_mail = lambda: (hanging.set(), release.wait(60))
    with ThreadPoolExecutor(1) as pool:
        round_ = pool.submit(in_its_own_connection, send_due_mail)
        assert hanging.wait(30)
        try:
            table.ann.post(table.thread, "Meanwhile.")
            assert send_due_mail() == {}
            assert not round_.done()
        finally:
            release.set()
    assert len(smtp.collect()) == 2


@pytest.mark.django_db(transaction=True)
def test_a_workers_sender_outlives_a_lost_database(smtp, waiting, monkeypatch, caplog):
    failures, arrived = [OperationalError("gone")] * 2, threading.Event()

    def unsteady(stopping):
        if failures:
            raise failures.pop()
        send_due_mail(stopping)

    monkeypatch.setattr(sender, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(sender, "send_due_mail", unsteady)
    smtp.on_mail = arrived.set
    listener = socket.create_server(("127.0.0.1", 0))
    with socket.socket(fileno=listener.fileno()):  # The server takes it over, and never runs.
        hooks = Server(listener, workers=1).cfg
    assert "mail" not in [thread.name for thread in threading.enumerate()]
    hooks.post_worker_init(None)
    try:
        assert arrived.wait(30)
    finally:
        hooks.worker_exit(None, None)
    assert not Letter.objects.exists()
    assert caplog.text.count("will keep trying") == 1


def test_the_command_sends_one_round(smtp, waiting, settings):
    said = StringIO()
    call_command("send_mail", stdout=said)
    assert "Mail sent: 1." in said.getvalue()
    settings.RPOL_MAIL = False
    with pytest.raises(CommandError, match="RPOL_EMAIL_URL"):
        call_command("send_mail")
