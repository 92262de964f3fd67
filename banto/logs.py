"""What goes into the log, and the one formatter that keeps secrets out of it."""

import logging
import logging.config
import os
import re
import threading
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from django.conf import settings

from workspaces import crypto

OWN = ("banto", "tickets", "planning", "workspaces")
HIDDEN = "[hidden]"
# A shorter value would blank out ordinary words, and be given away by the gaps.
SHORTEST_SECRET = 6
SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|HEADERS)$|_TOKEN_")
URL_PASSWORD = re.compile(r"://[^/:\s]*:(\S+)@|[?&]password=([^&\s]+)")
SECRET_SHAPES = re.compile(
    r"(?P<before>://)[^\s/]+(?=@)"
    r"|(?P<path>/(?:setup|link|demo)/)[\w-]{16,}"
    r"|(?P<label>\b(?:Bearer|Basic) (?=[\w.~+/=-]{16})|\bpassword=)[^\s&'\"]+"
    r"|(?:banto|hook|link)_[\w-]{43}|\b(?:gh[opsur]_|github_pat_|sk-ant-)[\w-]{10,}",
    re.ASCII,
)
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


class Formatter(logging.Formatter):
    """It works on the finished text, since a library's traceback can quote anything."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in sorted(set(_known_secrets()), key=len, reverse=True):
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret, HIDDEN)
        text = SECRET_SHAPES.sub(lambda found: "".join(found.groups("")) + HIDDEN, text)
        # Only banto starts a line at the margin, so no quoted text can pass for an entry.
        return CONTROL.sub(lambda found: ascii(found[0])[1:-1], text).replace("\n", "\n  ")


def configure(options: dict[str, Any]) -> None:
    """Django calls this with the LOGGING setting."""
    level = options["level"]
    # Libraries stay quiet at every level: their own debugging prints headers and bodies.
    levels = dict.fromkeys(OWN, level) | {
        "axes": "ERROR",
        "django": "ERROR",
        "django.request": "WARNING" if level == "DEBUG" else "ERROR",
        # The response already tells the person what to do, and scanners would fill the log.
        "django.security": "WARNING" if level == "DEBUG" else "CRITICAL",
    }
    logging.config.dictConfig(
        {
            "version": 1,
            "disable_existing_loggers": False,
            "formatters": {
                "plain": {"()": Formatter, "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
            },
            "handlers": {
                "stderr": {
                    "class": "logging.StreamHandler",
                    "formatter": "plain",
                    "filters": ["outages"],
                }
            },
            "filters": {"outages": {"()": "workspaces.outages.OneLine"}},
            "root": {"handlers": ["stderr"], "level": "ERROR" if level == "ERROR" else "WARNING"},
            "loggers": {name: {"handlers": [], "level": one} for name, one in levels.items()},
        }
    )
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = _thread_failed


def _thread_failed(failure: threading.ExceptHookArgs) -> None:
    """Python's own hook would print past the formatter."""
    if failure.exc_type is not SystemExit:
        name = failure.thread.name if failure.thread else "unknown"
        logging.getLogger(__name__).error("The thread %s failed", name, exc_info=failure.exc_value)


def _known_secrets() -> Iterator[str]:
    yield settings.SECRET_KEY
    yield from crypto.handled.copy()
    for name, value in os.environ.copy().items():
        if SECRET_VARIABLE.search(name):
            yield value.strip()
        for found in URL_PASSWORD.finditer(value):
            yield from (found[1] or found[2], unquote(found[1] or found[2]))
