"""Fixtures that put real processes on the kind of database that the suite is running on."""

import os
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
from django.conf import settings
from django.db import connection

from tests.rpol.processes import Site


def _on_the_same_server(name):
    return urlsplit(os.environ["RPOL_DATABASE_URL"])._replace(path=f"/{name}").geturl()


@pytest.fixture
def needs_postgresql():
    if connection.vendor != "postgresql":
        pytest.skip("This needs PostgreSQL. Run it with bin/test-postgres.")


@pytest.fixture(scope="session")
def sqlite_only():
    if connection.vendor != "sqlite":
        pytest.skip("This uses SQLite whatever the suite runs on. Run it with bin/test.")


@pytest.fixture
def shared_site(transactional_db, tmp_path):
    """Makes nodes on the test's own database, each with a folder that no other has."""
    name = connection.settings_dict["NAME"]
    url = f"sqlite:///{name}" if connection.vendor == "sqlite" else _on_the_same_server(name)

    def node(**options):
        usual = {"RPOL_DATABASE_URL": url, "RPOL_SECRET": settings.RPOL_SECRET}
        return Site(tmp_path / secrets.token_hex(4), **usual | options)

    return node


@pytest.fixture
def empty_site(tmp_path):
    with empty_site_in(tmp_path / "empty") as site:
        yield site


@contextmanager
def empty_site_in(folder):
    """A site with no tables yet, and a secret that is not the suite's."""
    if connection.vendor == "sqlite":
        yield Site(folder)
        return
    name, secret = f"test_rpol_{secrets.token_hex(6)}", secrets.token_hex(32)
    with psycopg.connect(_on_the_same_server("postgres"), autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        url = _on_the_same_server(name)
        yield Site(folder, RPOL_DATABASE_URL=url, RPOL_SECRET=secret)
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")
