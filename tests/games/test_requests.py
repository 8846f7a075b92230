"""A GM asks for a roll, and each player answers it once, on the GM's terms."""

import pytest
from django.utils.html import strip_tags

ASK = "A noise. [ask @Ann, @Bob: stat Per -10 # Listen]"


def tag_for(person, post):
    (request,) = person.read(post)["requests"]
    return next(answer["tag"] for answer in request["answers"] if answer["tag"])


def test_each_asked_player_gets_a_button_and_the_gm_sees_the_answers(table):
    asked = table.gm.post(table.thread, ASK)
    assert "Roll for Ann" in table.ann.read(asked)["html"]
    assert "Roll for" not in table.outsider.read(asked)["html"]

    (roll,) = table.ann.post(table.thread, f"She listens. {tag_for(table.ann, asked)}")["rolls"]

    assert roll["inputs"] == {"stat": "Per", "value": 35, "modifier": -10, "unnatural": 0}
    assert (roll["reason"], roll["character"]["name"]) == ("Listen", "Ann")
    ann, bob = table.gm.read(asked)["requests"][0]["answers"]
    assert (ann["roll"], ann["waiting"], bob["roll"], bob["waiting"]) == (
        roll["id"],
        False,
        None,
        True,
    )
    assert "Bob: waiting" in strip_tags(table.gm.read(asked)["html"])
    assert "Roll for Ann" not in table.ann.read(asked)["html"]


def test_a_request_is_answered_once(table):
    tag = tag_for(table.ann, table.gm.post(table.thread, ASK))
    assert table.ann.try_post(table.thread, f"{tag} {tag}").status_code == 400
    answer = table.ann.post(table.thread, tag)
    table.ann.ok("delete", f"posts/{answer['id']}/")

    response = table.ann.try_post(table.thread, tag)
    assert response.json()["detail"] == "Ann has already answered this request."
    assert len(table.rolls()) == 1


def test_only_the_asked_player_answers_and_only_in_that_thread(table):
    tag = tag_for(table.ann, table.gm.post(table.thread, ASK))

    assert table.bob.try_post(table.thread, tag).status_code == 400
    assert table.ann.try_post(table.start("Elsewhere"), tag).status_code == 400
    assert table.rolls() == []


def test_home_shows_what_waits_on_you_until_it_is_answered(table):
    asked = table.gm.post(table.thread, "[ask @all: 1d20]")
    assert "Waiting on you" in table.ann.page("/")
    assert "Waiting on you" not in table.gm.page("/")

    table.ann.post(table.thread, tag_for(table.ann, asked))
    assert "Waiting on you" not in table.ann.page("/")
    assert [each["terms"] for each in table.bob.list(table.path("waiting/"))] == ["1d20"]


def test_an_edit_keeps_a_request_or_withdraws_it(table):
    asked = table.gm.post(table.thread, ASK)
    tag = tag_for(table.ann, asked)

    table.gm.edit(asked, asked["text"] + " Closer now.")
    assert tag_for(table.ann, asked) == tag
    table.gm.edit(asked, "Nothing after all.")
    assert table.ann.list(table.path("waiting/")) == []
    assert table.ann.try_post(table.thread, tag).status_code == 400


def test_a_private_request_stays_private_and_so_does_its_answer(table):
    asked = table.gm.post(table.thread, "Quiet. [Private to Ann: [ask @Ann: 1d6 # poison]]")
    table.ann.post(table.thread, f"She sips. {tag_for(table.ann, asked)}")
    reference = asked["text"].split("Ann: ")[1].removesuffix("]")
    table.bob.post(table.thread, f"What is {reference}?")

    assert "poison" in table.ann.page(table.thread["url"])
    assert "poison" not in table.bob.page(table.thread["url"])


def test_a_hidden_answer_changes_nothing_for_other_players(table):
    asked = table.gm.post(table.thread, "[ask @Ann, @Bob: gm stat Per]")
    before = table.bob.read(asked)

    (roll,) = table.ann.post(table.thread, tag_for(table.ann, asked))["rolls"]

    assert set(roll) == {"id", "visibility"}
    assert table.bob.read(asked) == before
    assert "Ann: answered" in strip_tags(table.ann.read(asked)["html"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[ask @Ann: stat Luck]", "For Ann"),
        ("[ask @Nobody: 1d6]", "@Nobody"),
        ("[ask Ann: stat Per]", "Put an @"),
        ("[ask @Ann]", "Say what to roll"),
        ("[ask @Ann: 1d6", "no closing ]"),
        ("[ask @Ann: 2x 1d6]", "one roll"),
        ("[Private to Bob: [ask @Ann: 1d6]]", "Ann could not read"),
    ],
)
def test_a_request_that_could_not_be_answered_is_refused(table, text, cause):
    assert cause in table.gm.try_post(table.thread, text).json()["detail"]


def test_players_cannot_ask_and_prose_is_not_a_request(table):
    assert "Only a GM" in table.ann.try_post(table.thread, "[ask @Ann: 1d6]").json()["detail"]
    post = table.gm.post(table.thread, "[ask the barman] [quote][ask @Ann: 1d6][/quote]")
    assert post["requests"] == []
