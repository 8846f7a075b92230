import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games import search
from games.models import Post
from tests.cast import Person
from tests.games.following.conftest import plant_secrets, secrets_in


def find(table, person, q, **query):
    return [hit["excerpt"] for hit in person.list(table.path("search/"), q=q, **query)]


def pages(table, person, q):
    found, path = [], table.path(f"search/?q={q}")
    while path:
        found.append(person.ok("get", path))
        path = found[-1]["next"] and found[-1]["next"].split("/api/v1/")[1]
    return found


def test_case_and_accents_do_not_matter_and_the_match_is_marked_as_written(table):
    table.ann.post(table.thread, "Straße: ÉLODIE’s cafe\u0301 in Łódź, with Søren… ﬁne 東京")
    for query, marked in [
        ("élodie's", "ÉLODIE’s"),
        ("STRASSE", "Straße"),
        ("CAFÉ", "cafe\u0301"),
        ("lodz", "Łódź"),
        ("soren", "Søren"),
        ("fine", "ﬁne"),
        ("京", "京"),
    ]:
        [excerpt] = find(table, table.bob, query)
        assert re.findall("<mark>(.*?)</mark>", excerpt) == [marked]


def test_words_match_in_any_order_and_phrases_in_theirs(table):
    table.ann.post(table.thread, "The [b]red[/b]\ndoor opens.")
    for query in ["opens RED", '"red door"', "“red  door” the", 'opens "red door']:
        assert len(find(table, table.bob, query)) == 1, query
    for query in ['"door red"', "red window", '"red opens"']:
        assert find(table, table.bob, query) == [], query


def test_wildcards_and_markup_are_text(table):
    table.ann.post(table.thread, r"100% of a_b c\d <script>")
    table.ann.post(table.thread, "100 of axb cd")
    for query in ["%", "a_b", "\\", "100%"]:
        assert len(find(table, table.bob, query)) == 1
    assert find(table, table.bob, "<script")[0].endswith("<mark>&lt;script</mark>&gt;")


def test_a_phrase_is_matched_as_that_reader_sees_it(table):
    table.gm.post(table.thread, "The door is [Secret to Ann: not] locked.")
    assert find(table, table.ann, '"is not locked"') == ["The door <mark>is not locked</mark>."]
    assert find(table, table.ann, '"is locked"') == []
    assert find(table, table.bob, '"is locked"') == ["The door <mark>is locked</mark>."]
    assert find(table, table.bob, "door not") == []


def test_each_reader_finds_only_what_they_may_read(table):
    anns = plant_secrets(table)
    url = f"/games/{table.game['id']}/search/"
    assert secrets_in(table.ann.page(url, q="clue")) == anns
    for person in [table.bob, table.outsider, Person()]:
        assert len(find(table, person, "clue")) == 2
        assert find(table, person, "zq") == []
        assert secrets_in(person.page(url, q="clue") + person.page(url, q="away")) == set()
    assert "zqtitle" in table.ann.page(url, q="AWAY")
    as_bob = {"q": "clue", "as": table.bob.character}
    assert find(table, table.gm, **as_bob) == find(table, table.bob, "clue")
    assert secrets_in(table.gm.page(url, **as_bob)) == set()
    assert table.ann.web.get(url, as_bob).status_code == 403
    table.gm.ok("patch", table.path(), {"public": False})
    assert table.outsider.web.get(url, {"q": "clue"}).status_code == 404


def test_edited_deleted_and_hidden_words_are_not_found(table):
    posts = [table.ann.post(table.thread, "lantern") for _ in range(3)]
    table.ann.edit(posts[0], "torch")
    table.ann.ok("delete", f"posts/{posts[1]['id']}/")
    Post.objects.filter(key=posts[2]["id"]).update(hidden=True)
    assert find(table, table.gm, "lantern") == []
    assert find(table, table.gm, "torch") == ["<mark>torch</mark>"]


def test_pages_do_not_depend_on_unseen_posts(table, monkeypatch):
    monkeypatch.setattr(search, "HITS_PER_PAGE", 2)
    monkeypatch.setattr(search, "MOST_POSTS_READ", 3)
    monkeypatch.setattr(search, "_BATCH", 2)
    asides, seen = [], []
    for _ in range(4):
        seen.insert(0, table.ann.post(table.thread, "rope")["id"])
        asides.append(table.ann.post(table.thread, "[Private to GM: rope]"))
    before = pages(table, table.bob, "rope")
    assert [[hit["id"] for hit in page["results"]] for page in before] == [seen[:2], seen[2:]]
    for aside in asides:
        table.ann.edit(aside, "[Private to GM: chain]")
    assert pages(table, table.bob, "rope") == before
    answers = [
        table.bob.api("get", table.path("search/"), {"q": "rope", "cursor": cursor})
        for cursor in (asides[0]["id"], "nosuchpost")
    ]
    assert answers[0].status_code == 400
    assert answers[0].content == answers[1].content


def test_a_rare_phrase_of_common_words_is_found_by_reading_on(table, monkeypatch):
    monkeypatch.setattr(search, "MOST_POSTS_READ", 2)
    for text in ["old man", "man old", "man old", "man old"]:
        table.ann.post(table.thread, text)
    assert [len(page["results"]) for page in pages(table, table.bob, '"old man"')] == [0, 1]


def test_an_excerpt_shows_each_word_of_a_long_post(table):
    table.ann.post(table.thread, "filler " * 90 + "alpha " + "filler " * 90 + "omega")
    [excerpt] = find(table, table.bob, "omega alpha")
    words = "(filler )+"
    assert re.fullmatch(f"… {words}<mark>alpha</mark> {words}… {words}<mark>omega</mark>", excerpt)


@pytest.mark.parametrize(
    ("query", "message"),
    [('""', "Type a word"), ("a " * 21, "20 words"), ("a" * 201, "200 char"), ("a\0", "NUL")],
)
def test_a_bad_search_is_explained(table, query, message):
    assert message in table.bob.page(f"/games/{table.game['id']}/search/", q=query)
    assert table.bob.api("get", table.path("search/"), {"q": query}).status_code == 400


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=6))
def test_any_word_that_was_posted_is_found(table, word):
    post = table.ann.post(table.thread, f"start {word} end")
    assert table.bob.list(table.path("search/"), q=f"start {word}")[0]["id"] == post["id"]
