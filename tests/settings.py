"""The real settings, on a throwaway data folder and with what only slows tests turned off."""

import atexit
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="rpol-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)

# Of the caller's settings only the database counts, so that the suite can run on PostgreSQL.
for _name in [name for name in os.environ if name.startswith("RPOL_")]:
    if _name != "RPOL_DATABASE_URL":
        del os.environ[_name]
os.environ["RPOL_DATA_DIR"] = _data_dir
os.environ["RPOL_SECRET"] = "a secret for tests and for nothing else"

from rpol.settings import *  # noqa: E402, F403
from rpol.settings import DATABASES, RPOL_RATE_LIMITS, STORAGES  # noqa: E402

_database = DATABASES["default"]
_database["CONN_MAX_AGE"] = 0
# Tables are made directly, as a new site's are. test_new_tables.py holds them to the migrations.
_database["TEST"] = {"MIGRATE": False}
if "sqlite" in _database["ENGINE"]:
    # A file, because threads cannot write to one database in memory.
    _database["NAME"] = f"{_data_dir}/unused.sqlite3"
    _database["TEST"]["NAME"] = f"{_data_dir}/test.sqlite3"

# Still counted, so that queries are as in use. A test of a limit sets its own.
RPOL_RATE_LIMITS = dict.fromkeys(RPOL_RATE_LIMITS, 1_000_000)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None
WHITENOISE_AUTOREFRESH = WHITENOISE_USE_FINDERS = True
