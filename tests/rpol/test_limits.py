"""Rate limits: who is counted, for what, and what they are told."""

import time

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, reverse

from rpol.accounts.actions.own_account import create_token
from rpol.limits import routes
from tests.rpol.accounts import log_in, sign_up

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _two_a_minute(settings):
    settings.RPOL_RATE_LIMITS = dict.fromkeys(settings.RPOL_RATE_LIMITS, 2)


def reply(table, person, text, **fields):
    data = {"character": person.character, "text": text, **fields}
    return person.web.post(reverse("reply", args=[table.thread["id"]]), data)


def with_new_token(table, person, path, text):
    return Client().post(
        f"/api/v1/threads/{table.thread['id']}/{path}/",
        {"character": person.character, "text": text},
        "application/json",
        headers={"Authorization": f"Token {create_token(user=person.user)}"},
    )


def test_every_limited_route_exists_and_has_a_number(settings):
    site = get_resolver()
    names = {name for name in site.reverse_dict if isinstance(name, str)}
    for space, (_, inner) in site.namespace_dict.items():
        names |= {f"{space}:{name}" for name in inner.reverse_dict if isinstance(name, str)}
    for listed in (routes.WRITES, routes.ANY_METHOD):
        assert set().union(*listed.values()) - names == set()
    assert {*routes.WRITES, *routes.ANY_METHOD} == set(settings.RPOL_RATE_LIMITS)


def test_refused_posts_count_and_accepted_ones_do_not(table, monkeypatch):
    assert [reply(table, table.ann, "Fine.").status_code for _ in range(3)] == [302] * 3
    assert reply(table, table.ann, "[roll d]").status_code == 400
    assert with_new_token(table, table.ann, "posts", "[roll d]").status_code == 400

    page = reply(table, table.ann, "A <long> evening's work")
    assert page.status_code == 429
    assert "A &lt;long&gt; evening&#x27;s work</textarea>" in page.text
    assert 0 < int(page["Retry-After"]) <= 60
    assert reply(table, table.bob, "Fine.").status_code == 302

    later = time.time() + int(page["Retry-After"])
    monkeypatch.setattr(time, "time", lambda: later)
    statuses = [reply(table, table.ann, "[roll d]").status_code for _ in range(3)]
    assert statuses == [400, 400, 429]


def test_an_account_has_one_count_of_previews_and_can_still_post(table):
    assert reply(table, table.ann, "Hm.", preview="").status_code == 200
    assert with_new_token(table, table.ann, "preview", "Hm.").status_code == 200
    refused = with_new_token(table, table.ann, "preview", "Hm.")
    assert (refused.status_code, "Retry-After" in refused) == (429, True)
    assert "previews" in refused.json()["detail"]
    assert reply(table, table.ann, "Hm.").status_code == 302


def test_uploads_are_limited_and_their_pages_are_not(table):
    sheet = reverse("edit_sheet", args=[table.ann.character])
    portrait = reverse("set_portrait", args=[table.ann.character])
    assert table.ann.web.post(sheet, {"text": "WS 45"}).status_code == 200
    assert table.ann.web.post(portrait).status_code != 429
    assert "WS 46</textarea>" in table.ann.web.post(sheet, {"text": "WS 46"}).text
    assert table.ann.web.post(portrait).status_code == 429
    assert table.ann.web.get(sheet).status_code == 200


@pytest.mark.parametrize(
    ("addresses", "limited"),
    [
        (["192.0.2.1", "192.0.2.1", "::ffff:192.0.2.1"], True),
        (["192.0.2.1", "192.0.2.1", "192.0.2.2"], False),
        (["2001:db8::1", "2001:db8::2", "2001:db8::3"], True),
    ],
)
def test_visitors_count_by_an_address_that_they_cannot_choose(client, addresses, limited):
    for number, address in enumerate(addresses):
        claim = {"X-Forwarded-For": f"198.51.100.{number}"}
        answer = client.post(reverse("reply", args=[1]), REMOTE_ADDR=address, headers=claim)
    assert (answer.status_code == 429) == limited


def test_off_turns_the_limits_off(table, settings):
    settings.RPOL_POST_RATE = "off"
    assert {reply(table, table.ann, "[roll d]").status_code for _ in range(3)} == {400}


def test_a_post_pays_one_read_and_a_page_nothing(table):
    with CaptureQueriesContext(connection) as queries:
        table.ann.page(table.thread["url"])
        assert with_new_token(table, table.ann, "posts", "Fine.").status_code == 201
    sql = [query["sql"] for query in queries]
    assert [each.split()[0] for each in sql if "accounts_tally" in each] == ["SELECT"]
    assert sum('FROM "knox_authtoken"' in each for each in sql) == 1


@pytest.mark.django_db(transaction=True)
def test_a_count_that_cannot_be_saved_refuses_nobody(table):
    def disk_full(execute, sql, *rest):
        if sql.startswith('UPDATE "accounts_tally"'):
            raise OperationalError
        return execute(sql, *rest)

    table.ann.page("/")
    with connection.execute_wrapper(disk_full):
        assert reply(table, table.ann, "Hm.", preview="").status_code == 200


@pytest.mark.parametrize("action", ["login", "signup"])
def test_logins_and_sign_ups_are_limited(settings, action):
    settings.ACCOUNT_RATE_LIMITS = {action: "2/m/ip"}
    attempt = {"login": log_in, "signup": sign_up}[action]
    answers = [attempt(Client(), f"someone{number}") for number in range(3)]
    assert [answer.status_code == 429 for answer in answers] == [False, False, True]
    assert answers[2]["Retry-After"] == "60"
