"""Accounts for the site's tests, and the `rpol` command as a real process."""

import pytest
from django.test import Client

from tests.factories import UserFactory
from tests.rpol.processes import Site


@pytest.fixture
def member(db):
    return UserFactory(username="Ann", email="ann@example.org")


@pytest.fixture
def admin(db):
    return UserFactory(username="root", is_staff=True)


@pytest.fixture
def as_member(member):
    client = Client()
    client.force_login(member)
    return client


@pytest.fixture
def as_admin(admin):
    client = Client()
    client.force_login(admin)
    return client


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "data")
