"""A new project with one app."""

from bench.sites.settings import *  # noqa: F403
from bench.sites.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "bench.sites.floor"]
ROOT_URLCONF = "bench.sites.floor.urls"
