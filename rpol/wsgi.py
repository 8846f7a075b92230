"""The site for another WSGI server. Run `rpol collectstatic` before starting it."""

import os

from django.core.wsgi import get_wsgi_application
from django.db import connections

from rpol.database import prepare_database

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rpol.settings")
application = get_wsgi_application()
prepare_database()
# A server that forks must not hand this connection to its workers.
connections.close_all()
