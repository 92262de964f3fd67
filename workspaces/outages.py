"""Telling a database, a Redis or a disk that is away from a fault in banto."""

import errno
import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from celery.beat import SchedulingError
from celery.exceptions import OperationalError as BrokerError
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

T = TypeVar("T")

DATABASE = "banto cannot reach its database. Try again in a moment."
REDIS = "banto cannot reach Redis. Work goes on when it is back."
DISK = "The server's disk is full. Free some space, then try again."
PATIENCE = 60  # seconds for which running work waits for the database
QUIET = 30  # seconds for which the log does not repeat itself

# No code at all means that no server answered. The others are a lost connection, a server that
# is stopping or starting, and too many connections.
POSTGRES_AWAY = ("08", "57P", "53300")
POSTGRES_FULL = "53100"


def explain(error: BaseException | None) -> str:
    """What to tell a person, or an empty string if the error is no outage."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK
    if isinstance(error, OperationalError | InterfaceError):
        return _of_database(error)
    if isinstance(error, _redis_errors()):
        return REDIS
    if isinstance(error, SchedulingError):
        return explain(error.__context__)
    return explain(error.__cause__) if error and error.__cause__ else ""


def _redis_errors() -> tuple[type[Exception], ...]:
    if not settings.REDIS_URL:
        return ()
    import redis  # A server with no Redis is spared the memory.

    return BrokerError, redis.ConnectionError, redis.TimeoutError


def _of_database(error: Exception) -> str:
    if connection.vendor == "sqlite":
        # Its shared-memory file is the first thing that it fails to grow.
        full = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        return DISK if getattr(error.__cause__, "sqlite_errorname", "") in full else ""
    code = getattr(error.__cause__, "sqlstate", None)
    if code == POSTGRES_FULL:
        return DISK
    return DATABASE if code is None or code.startswith(POSTGRES_AWAY) else ""


def outlast(step: Callable[[], T], *, unless: threading.Event) -> T:
    """Take a step that is safe to repeat, waiting for the database if it is briefly away."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return step()
        except (OperationalError, InterfaceError) as error:
            connection.close()
            if explain(error) != DATABASE or time.monotonic() > deadline or unless.wait(0.5):
                raise


def wait_for_database(*, unless: threading.Event) -> None:
    """Before a step that is not safe to repeat, on a connection that may have been cut."""

    def ping() -> None:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")

    if connection.vendor != "sqlite":
        outlast(ping, unless=unless)


class OneLine(logging.Filter):
    """An outage fails everything at once. The log says so now and then, with no traceback."""

    def __init__(self) -> None:
        super().__init__()
        self.said_at: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if not (outage := explain(error)):
            return True
        if time.monotonic() - self.said_at.get(outage, -QUIET) < QUIET:
            return False
        self.said_at[outage] = time.monotonic()
        record.msg, record.args = "%s (%s)", (outage, str(error).partition("\n")[0])
        record.exc_info = record.exc_text = None
        return True
