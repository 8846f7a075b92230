"""Ways that these tests roll, and read the log."""

import json
from datetime import timedelta
from unittest.mock import patch

from django.utils import timezone


def roll(person, thread, text="[lug]3+2 vs 7[/lug]"):
    """Post, and return the post and its first roll."""
    post = person.post(thread, text)
    return post, post["rolls"][0]


def flags(person, roll):
    return [each["flag"] for each in person.list(f"rolls/{roll['id']}/flags/")]


def found(table, person, **query):
    return [each["id"] for each in table.rolls(person, **query)]


def page_url(table, rest="rolls/"):
    return f"/{table.path(rest)}"


def download(table, person, name, **query):
    response = person.web.get(page_url(table, name), query)
    assert response.streaming
    return b"".join(response.streaming_content)


def timeline(table, person, **query):
    return json.loads(download(table, person, "rolls.json", **query))


def set_sheet(person, character, sheet):
    person.ok("patch", f"characters/{character}/", {"sheet": sheet})


def later(**delta):
    return patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(**delta))
