"""The site reads sessions by a query of its own, and must answer as Django does."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from tests.cast import Person


def test_a_login_made_by_djangos_own_store_still_holds(db, settings):
    ours, settings.SESSION_ENGINE = settings.SESSION_ENGINE, "django.contrib.sessions.backends.db"
    browser = Person("ann").web
    settings.SESSION_ENGINE = ours

    assert "Log out" in browser.get("/").text


def test_an_expired_login_is_over(db):
    ann, bob = Person("ann").web, Person("bob").web
    expired = Session.objects.filter(pk=ann.session.session_key)
    expired.update(expire_date=timezone.now() - timedelta(seconds=1))

    assert ["Log out" in each.get("/").text for each in (ann, bob)] == [False, True]
