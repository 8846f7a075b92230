"""Drafts on the server: kept for one account, never overwritten unseen, gone once posted."""

import pytest

from tests.cast import Person


def place(table):
    return f"threads/{table.thread['id']}/draft/"


def save(table, text, person=None, **fields):
    return (person or table.ann).api("put", place(table), {"text": text, **fields})


def draft(table, person=None):
    return (person or table.ann).ok("get", place(table))["draft"]


def test_a_draft_is_kept_as_typed_for_its_writer_alone(table):
    save(table, "  Half a [lug]thought\r\n", character=table.ann.character, key="k")

    kept = draft(table)
    assert (kept["text"], kept["key"]) == ("  Half a [lug]thought\n", "k")
    assert kept["character"] == table.ann.character
    assert draft(table, table.gm) is draft(table, table.bob) is None
    assert Person().api("get", place(table)).status_code == 401
    assert save(table, "Mine", table.outsider).status_code == 403


@pytest.mark.parametrize("text", ["From the phone", ""])
def test_a_version_that_the_writer_has_not_seen_is_left_alone(table, text):
    save(table, "First", version="one")
    save(table, "From the laptop", version="two", replaces=["one"])

    refused = save(table, text, version="three", replaces=["one"])

    assert refused.status_code == 409
    assert refused.json()["draft"]["text"] == draft(table)["text"] == "From the laptop"


def test_a_blank_text_or_delete_discards_it(table):
    save(table, "First", version="one")
    assert save(table, " \n", replaces=["one"]).json()["draft"] is None
    save(table, "Second")
    table.ann.ok("delete", place(table))
    assert draft(table) is None


def test_posting_discards_it_and_a_late_save_cannot_bring_it_back(table):
    save(table, "I lunge.", key="k", version="one")
    post = table.ann.post(table.thread, "I lunge.", key="k")

    late = [save(table, text, key="k", replaces=["one"]) for text in ("I lunge.", "I lun")]

    assert [each.status_code for each in late] == [409, 409]
    assert [each.json()["sent"] for each in late] == [
        {"url": post["url"], "same_text": True},
        {"url": post["url"], "same_text": False},
    ]
    assert draft(table) is None


def test_posting_an_older_text_keeps_what_another_device_added(table):
    save(table, "I lunge. And then a page more.", key="k")
    table.ann.post(table.thread, "I lunge.", key="k")

    assert (draft(table)["text"], draft(table)["posted"]) == (
        "I lunge. And then a page more.",
        True,
    )


def test_an_edit_has_a_draft_of_its_own(table):
    post = table.ann.post(table.thread, "First")
    path = f"posts/{post['id']}/draft/"
    save(table, "Better")
    table.ann.ok("put", path, {"text": "Better", "based_on": 1})

    assert table.ann.ok("get", path)["draft"]["based_on"] == 1
    assert table.bob.api("get", path).status_code == 403
    table.ann.edit(post, "Better")
    assert table.ann.ok("get", path)["draft"] is None
    assert draft(table)["text"] == "Better"


def test_a_closed_thread_still_gives_the_writer_their_draft(table):
    save(table, "An hour of writing")
    table.gm.ok("patch", f"threads/{table.thread['id']}/", {"closed": True})

    assert "An hour of writing" in table.ann.page(table.thread["url"])
    assert "An hour" not in table.bob.page(table.thread["url"])
    assert "An hour" not in table.gm.page(table.thread["url"], **{"as": table.ann.character})


@pytest.mark.parametrize(
    "fields", [{"text": "a\0"}, {"text": "a" * 200_001}, {"character": 2**70}, {"based_on": -1}]
)
def test_a_bad_save_is_refused_and_changes_nothing(table, fields):
    save(table, "Kept", version="one")

    assert save(table, **{"text": "New", "replaces": ["one"]} | fields).status_code == 400
    assert draft(table)["text"] == "Kept"
