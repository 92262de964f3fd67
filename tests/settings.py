"""banto's settings, loaded after the process has been cut off from the machine's own."""

import os

from tests.support import sandbox, services

sandbox.enter()
if os.environ.get("PYTEST_SERVICES"):
    os.environ.update(services.for_this_process())

from banto.settings import *  # noqa: E402, F403
from banto.settings import ALLOWED_HOSTS, DATA_DIR, DATABASES  # noqa: E402

ALLOWED_HOSTS.append("testserver")
if "BANTO_DATABASE_URL" not in os.environ:
    # On a file, because SQLite in memory locks differently.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.db")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
GITHUB_WRITE_INTERVAL = 0
