"""The site admin's actions through the API."""

import pytest
from django.urls import reverse

from games.models import Scratchpad
from games.models.drafts import SavedDraft
from games.models.notifications import Feed, Mailbox, Subscription
from rpol.accounts.api import urlpatterns
from tests.cast import Person
from tests.rpol.accounts import NEW_PASSWORD, can_log_in, sign_up, use_reset_link


@pytest.fixture
def root(db):
    return Person("root", is_staff=True)


@pytest.mark.parametrize("route", urlpatterns, ids=lambda route: route.name)
def test_every_route_refuses_others(route, client, as_member, member):
    url = reverse(route.name, kwargs=dict.fromkeys(route.pattern.converters, member.pk))
    for method in ("get", "post", "put"):
        assert getattr(client, method)(url).status_code == 401
        assert getattr(as_member, method)(url).status_code == 403


def test_closing_sign_up(root, client):
    assert root.ok("get", "admin/signup/") == {"rule": "open"}
    assert root.api("put", "admin/signup/", {"rule": "ajar"}).status_code == 400
    assert root.ok("put", "admin/signup/", {"rule": "closed"}) == {"rule": "closed"}
    sign_up(client)
    assert [account["username"] for account in root.list("admin/accounts/")] == ["root"]


def test_suspending_restoring_and_a_reset_link(root, member):
    (found,) = root.list("admin/accounts/", q="ANN@ex")
    path = f"admin/accounts/{found['id']}"
    assert root.ok("post", f"{path}/suspend/")["active"] is False
    assert not can_log_in("Ann")
    assert root.api("post", f"{path}/reset-link/").status_code == 403
    assert root.ok("post", f"{path}/restore/")["active"] is True
    assert use_reset_link(root.ok("post", f"{path}/reset-link/")["url"])
    assert can_log_in("Ann", NEW_PASSWORD)


def test_mistakes_get_a_reason(root):
    path = f"admin/accounts/{root.user.pk}"
    assert "only admin" in root.api("post", f"{path}/suspend/").json()["detail"]
    assert "user name" in root.api("post", f"{path}/anonymise/", {"confirm": "x"}).json()["detail"]
    assert root.api("post", f"admin/accounts/{10**30}/suspend/").status_code == 404


def test_anonymising_clears_the_name_from_games_and_removes_what_was_private(root, table):
    leaver = table.outsider
    request = leaver.ok("post", table.path("requests/"), {"text": "May I?"})
    table.seat(leaver, "Cat")
    for person in (leaver, table.ann):
        user = person.user
        person.ok("put", f"characters/{person.character}/scratchpad/", {"text": "Mine"})
        SavedDraft.objects.create(user=user, thread_id=table.thread["id"], text="Unsent")
        Subscription.objects.create(member=user.memberships.get(), daily=True)
        Mailbox.objects.create(user=user)
        Feed.objects.create(user=user, key=user.username, session_generation=0)
    thread = reverse("thread", args=[request["thread"]])
    assert "outside_account" in table.gm.page(thread)

    root.ok("post", f"admin/accounts/{leaver.user.pk}/anonymise/", {"confirm": "Outside_Account"})
    page = table.gm.page(thread)
    assert "May I?" in page
    assert "outside_account" not in page + table.gm.page(table.game["url"])
    for model in (Scratchpad, SavedDraft, Mailbox, Feed):
        assert model.objects.get().user == table.ann.user
    assert Subscription.objects.get().member.user == table.ann.user
