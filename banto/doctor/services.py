"""Whether what the server stands on is there."""

import re
import shutil

import httpx
import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import DatabaseError, connection
from filelock import Timeout

from banto.database import migrate
from tickets.trackers import choice
from workspaces import nodes
from workspaces.errors import Refused
from workspaces.git.wrapper import git as run_git
from workspaces.models import Project

OLDEST_GIT = (2, 31)  # for `rev-parse --path-format` and settings in GIT_CONFIG_COUNT


def git() -> str:
    if not shutil.which("git"):
        raise Refused("It is not on PATH. Install git.")
    said = run_git(settings.DATA_DIR, "--version")
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < OLDEST_GIT:
        raise Refused(f"{said} is too old. Install {'.'.join(map(str, OLDEST_GIT))} or newer.")
    return said


def database() -> str:
    try:
        migrate()
    except (ImproperlyConfigured, CommandError) as error:
        raise Refused(str(error)) from None
    except DatabaseError as error:
        raise Refused(f"{error}. Check BANTO_DATABASE_URL, or restore a backup.") from None
    return f"{connection.display_name} answers, and is up to date."


def queue() -> str:
    if not settings.REDIS_URL:
        return "Not set, which is right for one machine."
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5) as client:
            client.ping()
    except redis.RedisError as error:
        raise Refused(f"{error} Start Redis, or correct BANTO_REDIS_URL.") from None
    return "It answers."


def tracker(project: Project) -> str:
    try:
        return choice.try_out(project)
    except Refused as error:
        raise Refused(f"{error} See the project's settings.") from None


def is_serving() -> bool:
    try:
        with nodes.serving_lock():
            return False
    except Timeout:
        return True


def address() -> str:
    if not (url := settings.PUBLIC_URL):
        return "BANTO_URL is not set, so links in issues and mail work only on this machine."
    remedy = "Start banto, and check BANTO_URL, DNS and the proxy."
    try:
        answer = httpx.get(f"{url}/healthz", timeout=10)
        node = answer.json()["node"]
    except httpx.HTTPError as error:
        raise Refused(f"{url} cannot be reached ({error}). {remedy}") from None
    except (ValueError, KeyError, TypeError):
        raise Refused(
            f"{url} answers {answer.status_code}, and not as banto does. {remedy}"
        ) from None
    return f"{url} leads to node {node}."
