"""A form that has been open for a while destroys nothing."""

from html.parser import HTMLParser

import pytest


class OpenForm(HTMLParser):
    """The fields of a page as a browser would send them."""

    def __init__(self, person, url):
        super().__init__()
        self.person, self.url, self.fields, self.inside = person, url, {}, None
        self.feed(person.page(url))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("textarea", "select"):
            self.inside = given["name"]
        elif tag == "option" and "selected" in given:
            self.fields[self.inside] = given["value"]
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.fields[given.get("name")] = given.get("value", "on" if "checked" in given else "")

    def handle_data(self, data):
        if self.inside and self.lasttag == "textarea":
            self.fields[self.inside], self.inside = data.removeprefix("\n"), None

    def send(self, **typed):
        return self.person.web.post(self.url, self.fields | typed)


def test_saving_a_character_changes_only_what_was_typed(table):
    path = f"characters/{table.ann.character}/"
    form = OpenForm(table.gm, f"/{path}edit/")
    table.ann.ok("patch", path, {"description": "An hour of writing"})
    table.gm.ok("patch", path, {"groups": []})

    form.send(status_1="Tired")

    saved = table.gm.ok("get", path)
    assert (saved["status_1"], saved["description"]) == ("Tired", "An hour of writing")
    assert (saved["groups"], saved["player"]) == ([], table.ann.user.username)


def test_saving_settings_does_not_reopen_a_game_or_a_thread(table):
    thread = f"threads/{table.thread['id']}/"
    forms = [
        OpenForm(table.gm, f"/{path}") for path in (table.path("settings/"), f"{thread}manage/")
    ]
    table.gm.ok("patch", table.path(), {"public": False})
    table.gm.ok("patch", thread, {"group": "Away"})

    forms[0].send(name="Renamed"), forms[1].send(title="Retitled")

    game, moved = table.gm.ok("get", table.path()), table.gm.ok("get", thread)
    assert (game["name"], game["public"]) == ("Renamed", False)
    assert (moved["title"], moved["group"]) == ("Retitled", "Away")


@pytest.mark.parametrize(
    ("page", "method", "route", "field"),
    [("scratchpad", "put", "scratchpad/", "text"), ("sheet", "patch", "", "notes")],
)
def test_notes_changed_meanwhile_are_shown_beside_the_new_ones(table, page, method, route, field):
    path = f"characters/{table.ann.character}/"
    form = OpenForm(table.ann, f"/{path}{page}/")
    table.ann.ok(method, path + route, {field: "From the phone"})

    response = form.send(**{field: "From the desk"})

    assert "From the phone" in response.text
    assert "From the desk" in response.text
    assert table.ann.ok("get", path + route)[field] == "From the phone"


@pytest.mark.parametrize(
    ("page", "field"), [("scratchpad", "text"), ("sheet", "notes"), ("edit", "description")]
)
def test_a_form_sent_after_the_login_ended_gives_its_text_back(table, page, field):
    form = OpenForm(table.ann, f"/characters/{table.ann.character}/{page}/")
    table.ann.web.logout()

    assert "An hour of writing" in form.send(**{field: "An hour of writing"}).text


def test_a_scratchpad_can_still_be_read_once_its_character_has_gone(table):
    path = f"characters/{table.ann.character}/"
    table.ann.ok("put", f"{path}scratchpad/", {"text": "My notes"})
    table.gm.ok("patch", path, {"player": None})

    assert "My notes" in table.ann.page(f"/{path}scratchpad/")
