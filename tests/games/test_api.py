"""What holds across the whole API."""

from io import StringIO
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command
from jsonschema import validate

from games.api import base


@pytest.mark.one_database
def test_the_schema_is_valid_and_has_no_warnings(db):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())


def test_the_schema_describes_refusals_as_they_are_sent(table, client):
    schema = client.get("/api/v1/schema/", {"format": "json"}).json()
    answers = [each["responses"] for path in schema["paths"].values() for each in path.values()]
    assert [each for each in answers if not {"4XX", "5XX"} <= each.keys()] == []

    refusals = [
        table.bob.try_post(table.thread, "[lug]4+2+1[/lug]"),
        table.gm.api("patch", table.path(), {"public": "perhaps"}),
        table.bob.api("get", "games/999999/"),
    ]
    assert [set(each.json()) for each in refusals] == [{"detail", "span"}, {"public"}, {"detail"}]
    described = answers[0]["4XX"]["content"]["application/json"]["schema"]
    for refusal in refusals:
        validate(refusal.json(), described | {"components": schema["components"]})


@pytest.mark.parametrize("route", ["games/{game}/rolls/", "threads/{thread}/posts/"])
def test_following_next_gives_each_row_once(table, monkeypatch, route):
    for text in ["[roll]1d6[/roll]", "[Private to Ann: [roll]1d6[/roll]]"] * 5:
        table.gm.post(table.thread, text)
    path = route.format(game=table.game["id"], thread=table.thread["id"])
    whole = table.bob.list(path)
    monkeypatch.setattr(base, "PAGE_SIZE", 2)

    pages = [table.bob.ok("get", path)]
    while following := pages[-1]["next"]:
        pages.append(table.bob.ok("get", f"{path}?{urlsplit(following).query}"))

    assert [len(page["results"]) for page in pages] == [2, 2, 1]
    assert [row for page in pages for row in page["results"]] == whole


def test_a_cursor_cannot_find_a_hidden_post(table):
    aside = table.gm.post(table.thread, "[Private to Ann: psst]")
    path = f"threads/{table.thread['id']}/posts/"

    for cursor in (aside["id"], "1"):
        assert table.bob.api("get", path, {"cursor": cursor}).status_code == 404


@pytest.mark.parametrize("body", ["[" * 100_000, '{"colour": "\\ud800"}', "[]"], ids=range(3))
def test_odd_json_is_refused(table, body):
    url = f"/api/v1/characters/{table.ann.character}/"

    assert table.ann.web.patch(url, body, content_type="application/json").status_code == 400


def test_a_post_without_the_final_slash_stays_a_post(table):
    assert table.ann.api("post", "games", {"name": "Mine"}).status_code == 308


def test_no_shared_cache_may_keep_an_answer(table):
    for url in (table.thread["url"], f"/api/v1/{table.path('rolls/')}"):
        assert "private" in table.ann.web.get(url)["Cache-Control"]
