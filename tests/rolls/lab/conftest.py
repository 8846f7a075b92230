"""Plug-ins that a test installs, the beta instance, and the people who use the lab."""

import sys

import pytest

from tests.cast import Person
from tests.rolls.lab.plugins import Plugins


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    folder = tmp_path / "site-packages"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    # Cached code is matched by size and second, and a test can change a file faster than that.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    yield (installed := Plugins(folder))
    installed.restart()


@pytest.fixture
def beta(settings):
    settings.RPOL_INSTANCE = "beta"


@pytest.fixture
def admin(db):
    return Person("root", is_staff=True)


@pytest.fixture
def tester(db, beta):
    return Person("tester")
