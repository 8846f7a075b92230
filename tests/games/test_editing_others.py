"""A GM may edit any post, but its author reads all of it."""

import pytest


def try_edit(person, post, text):
    return person.api("patch", f"posts/{post['id']}/", {"text": text})


@pytest.mark.parametrize(
    "addition",
    [
        "[Private to GM: she is lying]",
        "[Secret to Bob: she is lying]",
        "[Private to Bob: [roll]1d6[/roll]]",
        "[Private to Ann, Spy: hello]",
        "[ask @Bob: 1d6]",
    ],
)
def test_a_gm_cannot_add_what_the_author_should_not_have(table, addition):
    table.add_character("Spy", hidden=True)
    post = table.ann.post(table.thread, "Trust me. [Private to GM: not really]")

    response = try_edit(table.gm, post, f"{post['text']} {addition}")

    assert "author" in response.json()["detail"]
    assert table.ann.read(post) == post


def test_a_gm_can_answer_the_author_or_hide_what_they_said(table):
    post = table.ann.post(table.thread, "Hello. I have the key. [Private to Bob: psst]")
    text = "Hi. [Private to GM: I have the key.] [Private to Bob: psst] [Private to Ann: Careful!]"

    table.gm.edit(post, text)

    assert "Careful" in table.ann.read(post)["html"]
    assert "key" not in table.bob.read(post)["html"]


def test_a_former_player_gets_nothing_new_through_an_old_post(table):
    post = table.ann.post(table.thread, "Hello.")
    table.gm.ok("patch", f"characters/{table.ann.character}/", {"player": "second_account"})

    assert try_edit(table.gm, post, "Hello. [Private to Ann: news]").status_code == 400
