"""What admins can do to accounts, and that nobody else can."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier

import pytest
from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import connection
from django.test import Client
from django.urls import reverse

from rpol.accounts.actions.moderation import remove_admin
from rpol.accounts.actions.own_account import create_token
from rpol.accounts.models import User
from rpol.accounts.urls import admin_patterns
from tests.factories import UserFactory
from tests.rpol.accounts import (
    NEW_PASSWORD,
    call_api,
    can_log_in,
    is_logged_in,
    log_in,
    sign_up,
    use_reset_link,
)

pytestmark = pytest.mark.django_db


def change(client, user, what):
    url = reverse("admin_change_account", args=[user.pk])
    return client.post(url, {"change": what}, follow=True)


def anonymise(client, user, confirm):
    url = reverse("admin_anonymise", args=[user.pk])
    return client.post(url, {"confirm": confirm}, follow=True)


@pytest.mark.parametrize("route", admin_patterns, ids=lambda route: route.name)
def test_every_admin_route_refuses_others(route, client, as_member, member):
    url = reverse(route.name, kwargs=dict.fromkeys(route.pattern.converters, member.pk))
    for method in ("get", "post"):
        assert getattr(client, method)(url).url.startswith(reverse("account_login"))
        assert getattr(as_member, method)(url).status_code == 403


@pytest.mark.parametrize(
    ("query", "found"),
    [("", ["Ann", "root"]), (" aN ", ["Ann"]), ("ANN@ex", ["Ann"]), ("%", []), ("ro\0", ["root"])],
)
def test_accounts_are_found_by_name_or_email(as_admin, member, query, found):
    page = as_admin.get(reverse("admin_accounts"), {"q": query})
    assert re.findall(r'href="/admin/accounts/\d+/">(\w+)', page.text) == found


def test_suspending_ends_sessions_and_tokens_for_good(as_admin, member, as_member):
    idle_phone, token = Client(), create_token(user=member)
    idle_phone.force_login(member)

    change(as_admin, member, "suspend")
    assert not is_logged_in(as_member)
    assert call_api(token) == 401
    assert "suspended" in log_in(Client(), "Ann", follow=True).text

    change(as_admin, member, "restore")
    assert can_log_in("Ann")
    assert not is_logged_in(idle_phone)
    assert call_api(token) == 401


def test_anonymising_forgets_the_person_and_keeps_the_row(as_admin, client):
    sign_up(client, "bea", email="bea@example.org")
    user = User.objects.get(username="bea")
    assert "Nothing changed" in anonymise(as_admin, user, "someone else").text
    assert is_logged_in(client)

    anonymise(as_admin, user, "Bea")
    user.refresh_from_db()
    assert (user.username, user.email) == (f"former member {user.pk}", "")
    assert not EmailAddress.objects.exists()
    assert not is_logged_in(client)
    assert "cannot be changed" in change(as_admin, user, "restore").text
    assert as_admin.post(reverse("admin_reset_link", args=[user.pk])).status_code == 403


def test_the_last_admin_stays(as_admin, admin):
    UserFactory(is_staff=True, is_active=False)
    assert "only admin" in change(as_admin, admin, "remove-admin").text
    assert "only admin" in change(as_admin, admin, "suspend").text
    assert "only admin" in anonymise(as_admin, admin, "root").text
    assert list(User.admins()) == [admin]


def test_an_admin_can_hand_over_and_step_down(as_admin, admin, member):
    change(as_admin, member, "make-admin")
    assert change(as_admin, admin, "remove-admin").status_code == 200
    assert list(User.admins()) == [member]


@pytest.mark.django_db(transaction=True)
def test_admins_who_all_step_down_at_once_leave_one():
    admins = UserFactory.create_batch(4, is_staff=True)
    together = Barrier(len(admins))

    def step_down(admin):
        together.wait()
        with closing(connection), suppress(ValidationError):
            remove_admin(user=admin)

    with ThreadPoolExecutor(len(admins)) as pool:
        list(pool.map(step_down, admins))
    assert User.admins().count() == 1


def test_a_reset_link_works_once_with_no_mail(as_admin, member):
    page = as_admin.post(reverse("admin_reset_link", args=[member.pk]))
    link = re.search(r'id="reset-link" value="([^"]+)"', page.text)[1]
    assert use_reset_link(link)
    assert not use_reset_link(link)
    assert can_log_in("Ann", NEW_PASSWORD)
