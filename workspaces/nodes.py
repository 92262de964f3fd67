"""This node, and getting work done on the node that holds a task's disk."""

import asyncio
import threading
from typing import Any

from celery import current_app
from celery.exceptions import TimeoutError as JobTimeout
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from filelock import BaseFileLock, FileLock, Timeout

from workspaces import crypto
from workspaces.errors import Conflict
from workspaces.models import Node

# Set when the server is shutting down. Every long job watches it.
stopping = threading.Event()
# The server's event loop, on which terminals are relayed.
loop: asyncio.AbstractEventLoop | None = None
# Known once this process serves. It spares a list one query for each of its links.
_served_at = ""


def here() -> Node:
    return Node.objects.get_or_create(id=settings.NODE_ID, defaults={"name": settings.NODE_NAME})[0]


def register(*, url: str, hook_url: str) -> None:
    global _served_at
    _served_at = url
    fingerprint = crypto.derive("fingerprint").hex()
    others = Node.objects.exclude(id=settings.NODE_ID).exclude(key_fingerprint="")
    if other := others.exclude(key_fingerprint=fingerprint).first():
        raise ImproperlyConfigured(
            f"This node's secret key differs from that of node {other.name}. "
            "Give every node the same BANTO_SECRET_KEY."
        )
    Node.objects.filter(id=here().id).update(
        name=settings.NODE_NAME,
        url=url,
        hook_url=hook_url,
        key_fingerprint=fingerprint,
        seen_at=timezone.now(),
    )


def heartbeat() -> None:
    Node.objects.filter(id=settings.NODE_ID).update(seen_at=timezone.now())


def public_url(path: str) -> str:
    return (settings.PUBLIC_URL or _served_at or here().url) + path


def queue_name(node_id: str) -> str:
    return f"node.{node_id}"


def enqueue(job: str, *args: object, node_id: str | None = None, delay: float = 0) -> None:
    """Send a job, by its dotted name, once the transaction commits.

    A job is only a nudge. Rows hold the intent, and the sweep sends again what was lost.
    """
    queue = queue_name(node_id) if node_id else None
    transaction.on_commit(
        lambda: current_app.send_task(
            job, args, queue=queue, countdown=delay or None, ignore_result=True
        ),
        robust=True,
    )


def ask(node: Node, job: str, *args: object) -> Any:
    """The result of a job that reads a node's disk."""
    if node.is_here:
        return import_string(job)(*args)
    try:
        result = current_app.send_task(job, args, queue=queue_name(node.id))
        # With a worker in this process, Celery takes every thread for one of its jobs.
        return result.get(timeout=30, disable_sync_subtasks=False)
    except JobTimeout:
        raise Conflict(f"Node {node.name} holds these files and does not answer.") from None


def lock(name: str) -> BaseFileLock:
    """A lock on part of this node's disk. A thread that holds it can take it again."""
    return FileLock(settings.DATA_DIR / "locks" / name, is_singleton=True)


def is_free(name: str) -> bool:
    try:
        with lock(name).acquire(blocking=False):
            return True
    except Timeout:
        return False
