from xml.etree import ElementTree

from django.test import Client

from games.models.notifications import Feed
from games.notifying import feed as feeds
from rpol.accounts.actions.moderation import restore_account, suspend_account
from tests.cast import Person
from tests.games.following.conftest import plant_secrets, secrets_in


def new_feed(person):
    return person.ok("post", "notifications/feed/")["feed"]


def contents(url):
    atom = ElementTree.fromstring(Client().get(url).content)
    return [entry.findtext("{*}content") for entry in atom.findall("{*}entry")]


def test_a_feed_holds_what_its_owner_may_read_now(table):
    anns = plant_secrets(table)
    table.bob.post(table.thread, "My own.")
    table.outsider.ok("post", table.path("requests/"), {"text": "May I play?"})
    ann, bob, gm = (new_feed(person) for person in (table.ann, table.bob, table.gm))
    assert secrets_in(Client().get(ann).text) == anns
    assert secrets_in(Client().get(bob).text) == secrets_in(Client().get(gm).text) == set()
    assert (len(contents(bob)), len(contents(gm))) == (2, 2)
    table.gm.ok("delete", table.path(f"members/{table.member(table.ann)['id']}/"))
    assert contents(ann) == []


def test_it_is_valid_xml_whatever_was_typed(table):
    table.ann.post(table.start("a\x01<b>"), "x\x08\x1b\uffff ]]> <script> & é")
    assert contents(new_feed(table.bob)) == ["<p>x��� ]]&gt; &lt;script&gt; &amp; é</p>"]


def test_it_holds_the_newest_and_changes_only_when_they_do(table, monkeypatch):
    monkeypatch.setattr(feeds, "FEED_LENGTH", 2)
    url = new_feed(table.bob)
    assert Client().get(url).content == Client().get(url).content
    for text in "abc":
        table.ann.post(table.thread, text)
    assert contents(url) == ["<p>c</p>", "<p>b</p>"]
    seen = {"If-None-Match": Client().get(url)["ETag"]}
    table.ann.post(table.thread, "[Private to GM: d]")
    assert Client().get(url, headers=seen).status_code == 304
    table.ann.post(table.thread, "e")
    assert Client().get(url, headers=seen).status_code == 200


def test_its_address_can_be_replaced_and_revoked(table):
    assert table.bob.ok("get", "notifications/")["feed"] is None
    first = new_feed(table.bob)
    page = table.bob.web.post("/notifications/feed/", follow=True).text
    second = table.bob.ok("get", "notifications/")["feed"]
    assert second in page
    assert [Client().get(url).status_code for url in (first, second)] == [404, 200]
    table.bob.web.post("/notifications/feed/revoke/")
    assert Client().get(second).status_code == 404
    third = new_feed(table.bob)
    table.bob.ok("delete", "notifications/feed/")
    assert Client().get(third).status_code == 404
    assert Person().api("get", "notifications/").status_code == 401


def test_suspension_ends_it_for_good(table):
    url = new_feed(table.bob)
    for change in (suspend_account, restore_account):
        change(user=table.bob.user)
        assert Client().get(url).status_code == 404
    assert Client().get(new_feed(table.bob)).status_code == 200


def test_its_address_is_not_in_the_database_the_feed_or_the_log(table, monkeypatch, caplog):
    url = new_feed(table.bob)
    key, signature = url.split("/")[-2].split(".")
    assert signature not in str(list(Feed.objects.values())) + Client().get(url).text
    assert Client().get(f"/feeds/{key}/").status_code == 404
    monkeypatch.setattr(feeds, "_newest", lambda user_id: 1 / 0)
    assert Client(raise_request_exception=False).get(url).status_code == 500
    assert "500 GET /feeds/<str:token>/" in caplog.text
    assert signature not in caplog.text
