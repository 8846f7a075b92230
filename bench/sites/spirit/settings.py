"""Spirit's own project template, with the shared database and no limit on replies."""

from spirit.extra.project_template.project_name.settings import base as template

from bench.sites.settings import *  # noqa: F403
from bench.sites.settings import DATA_DIR

ROOT_URLCONF = "spirit.extra.project_template.project_name.urls"
INSTALLED_APPS = template.INSTALLED_APPS
MIDDLEWARE = template.MIDDLEWARE
TEMPLATES = template.TEMPLATES
CACHES = template.CACHES
STORAGES = template.STORAGES
AUTHENTICATION_BACKENDS = template.AUTHENTICATION_BACKENDS
LOGIN_URL = template.LOGIN_URL
LANGUAGE_CODE = template.LANGUAGE_CODE
MEDIA_URL = template.MEDIA_URL
MEDIA_ROOT = DATA_DIR / "media"

HAYSTACK_SIGNAL_PROCESSOR = template.HAYSTACK_SIGNAL_PROCESSOR
HAYSTACK_CONNECTIONS = {
    "default": template.HAYSTACK_CONNECTIONS["default"] | {"PATH": str(DATA_DIR / "search")}
}

ST_SITE_URL = "http://127.0.0.1/"
ST_RATELIMIT_ENABLE = False
