"""Private lines and hidden rolls, and each way that other forums have leaked them."""

import re

import pytest
from django.utils.html import strip_tags

from tests.cast import Person


def words(person, post):
    return strip_tags(person.read(post)["html"])


def patch_character(table, person, **fields):
    table.gm.ok("patch", f"characters/{person.character}/", fields)


@pytest.mark.parametrize(
    "line",
    [
        "[Private to Ann: {}]",
        "[Secret to ann: {}]",
        "[Private to group Away: {}]",
        "[Secret to group away: {}]",
        "[private=Ann]{}[/private]",
        '[note="Ann"]{}[/note]',
        "[Language Elvish: {}]",
        "[quote][Private to Ann: {}][/quote]",
    ],
)
def test_a_line_and_its_roll_reach_only_their_recipients(table, line):
    post = table.gm.post(table.thread, "Hello. " + line.format("Mellon"))
    rolled = table.gm.post(table.thread, "Hello. " + line.format("[roll]1d6[/roll]"))

    assert "Mellon" in words(table.ann, post)
    assert "Mellon" not in words(table.bob, post)
    assert table.ann.read(rolled)["rolls"] == table.rolls(table.ann) == rolled["rolls"]
    assert table.bob.read(rolled)["rolls"] == table.rolls(table.bob) == []


def test_a_private_line_has_a_label_and_a_secret_line_has_none(table):
    private = table.gm.post(table.thread, "It is [Private to Ann: not] safe.")
    secret = table.gm.post(table.thread, "It is [Secret to Ann: not] safe.")

    assert words(table.ann, private) == "It is Private to Ann: not safe."
    assert table.ann.read(secret)["html"] == "<p>It is not safe.</p>"
    assert "Secret to Ann" in words(table.gm, secret)


def test_nested_lines_need_every_level(table):
    post = table.gm.post(table.thread, "Hi [Private to Ann: outer [Private to Bob: inner]]")

    assert "inner" not in words(table.ann, post) + words(table.bob, post)


def test_recipients_do_not_carry_over_to_the_next_line(table):
    text = "Hi [Private to Ann: first] [Private to Bob: second] [Private to GM: third]"
    post = table.gm.post(table.thread, text)

    assert re.findall("first|second|third", words(table.ann, post)) == ["first"]
    assert re.findall("first|second|third", words(table.bob, post)) == ["second"]


@pytest.mark.parametrize(
    "text",
    [
        "[Private to Ann: never closed",
        "[private=Ann]never closed",
        "[Privat to Ann: mistyped]",
        "[Private to : nobody]",
        "[Private to Anne: unknown]",
        "[Private to group Home: unknown]",
        "[Language Dwarvish: unknown]",
        "[Private to Ann: fine :] and the rest]",
    ],
)
def test_a_doubtful_line_refuses_the_post_and_keeps_the_text(table, text):
    data = {"character": table.bob.character, "text": text}
    response = table.bob.web.post(f"/threads/{table.thread['id']}/reply/", data)

    assert response.status_code == 400
    assert f"{text}</textarea>" in response.text
    assert table.gm.list(f"threads/{table.thread['id']}/posts/") == []


@pytest.mark.parametrize("text", ["[Private to Spy: hi]", "[roll]@Spy 1d6[/roll]"])
def test_a_hidden_character_is_refused_like_an_unknown_one(table, text):
    unknown = table.ann.try_post(table.thread, text).json()
    table.add_character("Spy", hidden=True, shared=True)

    assert table.ann.try_post(table.thread, text).json() == unknown


@pytest.mark.parametrize(
    ("plain", "hiding"),
    [
        ("One.\nTwo.", "One.\n[Private to Ann: x]\nTwo."),
        ("One.\n\nTwo.", "One.\n\n[Secret to Ann: x]\n\nTwo."),
        ("One two.", "One [Private to Ann: x] two."),
        ("One two.", "One [roll]secret 1d6[/roll] two."),
        ("One.", "One.\n[roll]gm 1d6[/roll]"),
    ],
)
def test_there_is_no_gap_where_a_secret_was(table, plain, hiding):
    without, with_secret = (table.gm.post(table.thread, text) for text in (plain, hiding))

    assert table.bob.read(with_secret)["html"] == table.bob.read(without)["html"]


@pytest.mark.parametrize("text", ["[Private to Ann: x]", "[roll]secret 1d6[/roll]"])
def test_a_wholly_private_post_leaves_no_gap_count_excerpt_or_unread_mark(table, text):
    table.gm.post(table.thread, "First")
    table.bob.page(table.thread["url"])

    def everything():
        pages = [table.bob.page(url) for url in ("/", table.game["url"])]
        lists = [table.path("threads/"), f"threads/{table.thread['id']}/posts/"]
        stable = [re.sub(r'value="\w{64}"|, (now|[^<,]* ago)<', "", page) for page in pages]
        return stable, [table.bob.ok("get", path) for path in lists]

    before = everything()
    aside = table.ann.post(table.thread, text)

    assert everything() == before
    assert table.bob.api("get", f"posts/{aside['id']}/").status_code == 404
    assert table.gm.post(table.thread, "Second")["number"] == 2
    assert re.findall(r">#(\d+\+?)<", table.bob.page(table.thread["url"])) == ["1", "2"]
    assert re.findall(r">#(\d+\+?)<", table.ann.page(table.thread["url"])) == ["1", "1+", "2"]


def test_quoting_copies_only_what_the_whole_thread_may_read(table):
    text = (
        "Said [roll]1d6[/roll] [Private to Ann: alpha] [Secret to Ann: beta] "
        "[Language Elvish: gamma] [roll]secret 1d6[/roll]"
    )
    post = table.gm.post(table.thread, text)
    expected = f"[quote=GM]Said [rolled {post['rolls'][0]['id']}][/quote]"

    for person in (table.gm, table.ann, table.bob):
        assert person.ok("get", f"posts/{post['id']}/quote/")["text"] == expected
    assert expected in table.ann.page(f"/threads/{table.thread['id']}/reply/", quote=post["id"])


def test_a_quotation_does_not_cross_into_another_thread(table):
    post = table.gm.post(table.start("Away team", group="Away"), "The vault code")

    page = table.ann.page(f"/threads/{table.thread['id']}/reply/", quote=post["id"])
    assert "vault code" not in page


def test_a_restricted_thread_in_a_public_game_is_unknown_to_others(table):
    for fields in ({"group": "Away"}, {"participants": [table.ann.character]}):
        thread = table.start("Mutiny", **fields)
        (roll,) = table.gm.post(thread, "[roll]1d6[/roll]")["rolls"]
        assert roll["visibility"] == "limited"
        assert table.ann.ok("get", f"rolls/{roll['id']}/") == roll

        for person in (table.bob, table.outsider, Person()):
            assert "Mutiny" not in person.page(table.game["url"])
            assert person.web.get(thread["url"]).status_code == 404
            assert person.web.get(roll["url"]).status_code == 404
            assert table.rolls(person, thread=thread["id"]) == []


def test_an_earlier_revision_keeps_its_own_audience(table):
    post = table.gm.post(table.thread, "One [roll]1d6[/roll] [Private to Ann: alpha]")
    table.gm.edit(post, "Two [Private to Bob: beta]")
    history = f"/posts/{post['id']}/history/"

    def shown_to(person):
        # Now and then a random token spells one of the short words.
        page = re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", person.page(history))
        return re.findall("One|Two|alpha|beta", page)

    assert shown_to(table.ann) == ["Two", "One", "alpha"]
    assert shown_to(table.bob) == ["Two", "beta", "One"]
    assert "text" not in table.bob.read(post)


def test_earlier_text_with_no_roll_is_for_its_author_and_the_gms(table):
    post = table.ann.post(table.thread, "I am the traitor")
    table.ann.edit(post, "Hello [Private to GM: I am the traitor]")
    history = f"/posts/{post['id']}/history/"

    assert "traitor" not in table.bob.page(history)
    assert table.gm.page(history).count("traitor") == 2


def test_editing_a_private_line_leaves_others_no_stamp(table):
    post = table.gm.post(table.thread, "Hi [roll]1d6[/roll] [Private to Ann: alpha]")
    before = table.bob.read(post), table.bob.ok("get", f"posts/{post['id']}/history/")

    table.gm.edit(post, post["text"].replace("alpha", "beta [roll]1d6[/roll]"))

    assert (table.bob.read(post), table.bob.ok("get", f"posts/{post['id']}/history/")) == before
    assert table.ann.read(post)["edited"]["after_rolling"]


def test_a_citation_of_a_hidden_roll_is_like_one_of_no_roll(table):
    (roll,) = table.gm.post(table.thread, "[roll]secret 1d6 # ambush[/roll]")["rolls"]
    real, invented = (
        table.bob.post(table.thread, f"See [rolled {name}]") for name in (roll["id"], "a" * 12)
    )

    assert real["html"] == invented["html"]
    assert "ambush" in table.gm.read(real)["html"]


def test_moving_a_reference_out_of_a_private_line_does_not_widen_its_audience(table):
    post = table.ann.post(table.thread, "Hi [Private to GM: [roll]1d6[/roll]]")
    table.ann.edit(post, f"Hi [rolled {post['rolls'][0]['id']}]")

    assert table.bob.read(post)["html"] == "<p>Hi</p>"


def test_the_author_of_a_gm_roll_learns_nothing_of_it(table):
    post = table.ann.post(table.thread, "!gmWS")
    (roll,) = post["rolls"]

    assert (
        roll
        == {"id": roll["id"], "visibility": "gm"}
        == table.ann.ok("get", f"rolls/{roll['id']}/")
    )
    assert strip_tags(post["html"]) == "Roll sent to the GM"
    assert table.rolls(table.ann) == []
    assert table.ann.web.get(f"/rolls/{roll['id']}/").status_code == 404
    assert "result" in table.gm.read(post)["rolls"][0]


def test_a_rename_changes_no_audience_even_after_an_edit(table):
    post = table.gm.post(table.thread, "Hi [Private to Ann: alpha]")
    patch_character(table, table.ann, name="Annika")
    patch_character(table, table.bob, name="Ann")
    table.gm.edit(post, post["text"] + "!")

    assert "alpha" in words(table.ann, post)
    assert "alpha" not in words(table.bob, post)


def test_what_was_written_to_a_character_follows_it(table):
    post = table.gm.post(table.thread, "Hi [Private to Ann: alpha]")
    patch_character(table, table.ann, player=table.outsider.user.username)

    assert "alpha" in words(table.outsider, post)
    assert "alpha" not in words(table.ann, post)


def test_groups_and_languages_count_as_they_are_when_read(table):
    post = table.gm.post(table.thread, "[Private to group Away: alpha] [Language Elvish: beta]")
    patch_character(table, table.ann, groups=[], languages=[])
    patch_character(table, table.bob, groups=["away"], languages=["ELVISH"])

    assert re.findall("alpha|beta", words(table.bob, post)) == ["alpha", "beta"]
    assert re.findall("alpha|beta", words(table.ann, post)) == []


def test_players_cannot_give_themselves_a_group_a_language_or_a_character(table):
    for change in ({"groups": ["Away"]}, {"languages": ["Elvish"]}, {"name": "Anne"}):
        response = table.bob.api("patch", f"characters/{table.bob.character}/", change)
        assert response.status_code == 403
    theft = {"player": table.bob.user.username}
    assert table.bob.api("patch", f"characters/{table.ann.character}/", theft).status_code == 403


def test_view_as_shows_a_gm_what_that_player_sees(table):
    post = table.gm.post(table.thread, "Hi [Secret to Ann: alpha] [Private to Bob: beta]")
    path = f"posts/{post['id']}/"

    for person in (table.ann, table.bob):
        assert table.gm.ok("get", path, {"as": person.character}) == person.read(post)
    assert "beta" not in table.gm.page(table.thread["url"], **{"as": table.ann.character})
    assert table.bob.api("get", path, {"as": table.ann.character}).status_code == 403


@pytest.mark.parametrize(("starter", "readers"), [("gm", [404, 404]), ("ann", [200, 404])])
def test_private_true_makes_a_private_thread(table, starter, readers):
    made = getattr(table, starter).ok(
        "post", table.path("threads/"), {"title": "T", "private": True}
    )
    path = f"threads/{made['id']}/"
    assert [each.api("get", path).status_code for each in (table.ann, table.bob)] == readers
    assert table.gm.ok("patch", path, made | {"title": "U"})["private"]


def test_the_api_never_ignores_a_wish_for_privacy(table):
    answers = [
        table.ann.try_post(table.thread, "Psst", private=True),
        table.ann.try_post(table.thread, "!WS", visibility="secret"),
        table.gm.api("patch", table.path(), {"private": True}),
        table.gm.api("patch", f"threads/{table.thread['id']}/", {"private": True}),
    ]
    assert [answer.status_code for answer in answers] == [400] * 4
    assert table.ann.try_post(table.thread, "Hi", private=False, colour="red").status_code == 201


@pytest.mark.parametrize("word", ["door", "butler"])
def test_a_search_excerpt_leaves_a_spoiler_out(table, word):
    table.ann.post(table.thread, "The door opens. [spoiler=Who]The butler did it.[/spoiler]")
    (hit,) = table.bob.list(table.path("search/"), q=word)
    assert "opens" in hit["excerpt"]
    assert "butler" not in hit["excerpt"]


@pytest.mark.parametrize(
    ("who", "line", "advice"),
    [
        ("ann", "Private to Cael", "Did you mean “Brother Cael”? Try: [Private to Brother Cael: "),
        ("ann", "Secret to Away", "the group “Away”? Try: [Secret to group Away: "),
        ("ann", "Private to Elvish", "Try: [Language Elvish: "),
        ("gm", "Private to group Awya", "no group “Awya”. Did you mean the group “Away”?"),
        ("bob", "Private to Away", "no character “Away”. Try"),
        ("ann", "Private to Shade", "no character “Shade”. Try"),
    ],
)
def test_an_unknown_name_is_answered_with_a_near_one_that_the_writer_knows(
    table, who, line, advice
):
    table.add_character("Brother Cael"), table.add_character("The Shade", hidden=True)
    assert advice in getattr(table, who).try_post(table.thread, f"[{line}: psst]").json()["detail"]


@pytest.mark.parametrize("name", ["Group B", "group Group B"])
def test_a_group_with_the_word_in_its_name_can_be_addressed(table, name):
    table.gm.ok("patch", f"characters/{table.bob.character}/", {"groups": ["Group B"]})
    post = table.gm.post(table.thread, f"Hi. [Private to {name}: psst]")
    assert ">Private to Group B<" in table.bob.read(post)["html"]
    assert "psst" not in table.ann.read(post)["html"]
