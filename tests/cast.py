"""The fixed cast: a GM, two players and an outsider, at one public game, acting over HTTP."""

from functools import cached_property
from types import SimpleNamespace

import pytest
from django.test import Client
from rest_framework.test import APIClient

from tests.factories import UserFactory

ANN_SHEET = {"WS": 45, "Per": 35, "Coordination": 3, "Dodge": 2, "*Drive": 30}
BOB_SHEET = {"WS": 30, "Per": 50}


class Person:
    """An account, or with no name a visitor. `web` gets pages, and `api` calls the API."""

    def __init__(self, username=None, **fields):
        self.user = UserFactory(username=username, **fields) if username else None
        self.character = None

    @cached_property
    def web(self):
        client = Client()
        if self.user:
            client.force_login(self.user)
        return client

    def api(self, method, path, data=None, *, key=None):
        client = APIClient()
        client.force_authenticate(self.user)
        headers = {"Idempotency-Key": key} if key else {}
        return getattr(client, method)(f"/api/v1/{path}", data, headers=headers)

    def ok(self, method, path, data=None, **options):
        """An API call that must succeed, as JSON."""
        response = self.api(method, path, data, **options)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def list(self, path, **query):
        return self.ok("get", path, query)["results"]

    def page(self, url, **query):
        response = self.web.get(url, query or None, follow=True)
        assert response.status_code == 200
        return response.text

    def try_post(self, thread, text, *, key=None, **fields):
        body = {"character": self.character, "text": text, **fields}
        return self.api("post", f"threads/{thread['id']}/posts/", body, key=key)

    def post(self, thread, text, **options):
        response = self.try_post(thread, text, **options)
        assert response.status_code == 201, response.content
        return response.json()

    def edit(self, post, text, **options):
        return self.ok("patch", f"posts/{post['id']}/", {"text": text}, **options)

    def read(self, post):
        return self.ok("get", f"posts/{post['id']}/")


class Table(SimpleNamespace):
    """`game` and `thread` are as the API gives them. Ann is in group Away and knows Elvish."""

    @classmethod
    def lay(cls):
        gm, ann, bob = Person("gm_account"), Person("first_account"), Person("second_account")
        game = gm.ok("post", "games/", {"name": "Far Station", "system": "lug", "public": True})
        table = cls(gm=gm, ann=ann, bob=bob, outsider=Person("outside_account"), game=game)
        gm.character = game["gm_character"]
        table.seat(ann, "Ann", sheet=ANN_SHEET, groups=["Away"], languages=["Elvish"])
        table.seat(bob, "Bob", sheet=BOB_SHEET)
        table.thread = table.start("Docking")
        return table

    def path(self, rest=""):
        return f"games/{self.game['id']}/{rest}"

    def add_character(self, name, **fields):
        return self.gm.ok("post", self.path("characters/"), {"name": name, **fields})

    def seat(self, person, name, **fields):
        person.character = self.add_character(name, player=person.user.username, **fields)["id"]

    def start(self, title, **fields):
        return self.gm.ok("post", self.path("threads/"), {"title": title, **fields})

    def member(self, person):
        members = self.gm.list(self.path("members/"))
        return next(each for each in members if each["user"] == person.user.username)

    def rolls(self, person=None, **query):
        return (person or self.gm).list(self.path("rolls/"), **query)


@pytest.fixture
def table(db):
    return Table.lay()
