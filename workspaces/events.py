"""Telling open pages what changed. An event is only a hint: the page then fetches the truth."""

import asyncio
import logging
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.contrib.auth import SESSION_KEY
from django.db import transaction

from workspaces import recent_events
from workspaces.models import Task, User

logger = logging.getLogger(__name__)

# The server's event loop, on which events are sent and terminals are relayed.
loop: asyncio.AbstractEventLoop | None = None


def task_group(task_id: int) -> str:
    return f"task.{task_id}"


def project_group(project_id: int) -> str:
    return f"project.{project_id}"


def person_group(user_id: int) -> str:
    return f"person.{user_id}"


def publish(task: Task, kind: str, *, board: bool = True, **fields: Any) -> None:
    """Send an event to the task's pages and, unless `board` is false, to its board."""
    message = {"type": "hint", "event": {"type": kind, "taskId": task.pk, **fields}}
    _send_on_commit(task_group(task.pk), message)
    if board:
        _send_on_commit(project_group(task.project_id), message)


def tell(user_id: int, kind: str) -> None:
    """Send an event to every page that a person has open."""
    _send_on_commit(person_group(user_id), {"type": "personal", "event": {"type": kind}})


def recheck_access(instance: Any, **signal_arguments: Any) -> None:
    """Make a person's open sockets prove again that they may listen."""
    if isinstance(instance, User):
        user_id = instance.pk
    elif hasattr(instance, "get_decoded"):
        user_id = instance.get_decoded().get(SESSION_KEY)
    else:
        user_id = instance.user_id
    if user_id:
        _send_on_commit(person_group(user_id), {"type": "recheck"})


def _send_on_commit(group: str, message: dict[str, Any]) -> None:
    def send() -> None:
        recent_events.record(group, message)
        if loop and loop.is_running():  # It has a connection open, and nobody need wait.
            asyncio.run_coroutine_threadsafe(_send(group, message), loop)
        else:
            async_to_sync(_send)(group, message)

    transaction.on_commit(send, robust=True)


async def _send(group: str, message: dict[str, Any]) -> None:
    try:
        if layer := get_channel_layer():
            await layer.group_send(group, message)
    except Exception:
        logger.exception("Could not send an event to %s", group)
