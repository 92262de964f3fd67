"""This node, and getting work done on the node that holds a task's disk."""

import logging
import threading
from typing import Any

from celery import current_app
from celery.exceptions import TimeoutError as JobTimeout
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from filelock import BaseFileLock, FileLock, Timeout

from workspaces import crypto, events, outages
from workspaces.errors import Conflict
from workspaces.models import Node, Task

logger = logging.getLogger(__name__)

# Set when the server is shutting down. Every long job watches it.
stopping = threading.Event()
# Known once this process serves. It spares a list one query for each of its links.
_served_at = ""


def here() -> Node:
    return Node.objects.get_or_create(id=settings.NODE_ID, defaults={"name": settings.NODE_NAME})[0]


def register(*, url: str, hook_url: str) -> None:
    global _served_at
    _served_at = url
    Node.objects.filter(id=here().id).update(
        name=settings.NODE_NAME,
        url=url,
        hook_url=hook_url,
        key_fingerprint=key_fingerprint(),
        max_agents=settings.MAX_AGENTS,
        seen_at=timezone.now(),
    )
    mark(Node.objects.filter(id=settings.NODE_ID), is_up=True)


def require_same_key() -> None:
    others = Node.objects.exclude(id=settings.NODE_ID).exclude(key_fingerprint="")
    if other := others.exclude(key_fingerprint=key_fingerprint()).first():
        raise ImproperlyConfigured(
            f"This node's secret key differs from that of node {other.name}. "
            "Give every node the same BANTO_SECRET_KEY."
        )


def mark(which: QuerySet[Node], *, is_up: bool) -> None:
    """Store that nodes have come or gone, and tell the pages of their tasks."""
    for node in which.exclude(is_up=is_up):
        if not which.filter(pk=node.pk).exclude(is_up=is_up).update(is_up=is_up):
            continue
        if not node.is_here:
            logger.warning("Node %s has fallen silent, and now counts as down", node)
        held = Task.objects.filter(workspace__node=node, deleted_at=None).only("project")
        for task in held.exclude(status=Task.Status.DONE):
            events.publish(task, "task.changed")


def public_url(path: str) -> str:
    if base := settings.PUBLIC_URL or _served_at:
        return base + path
    # A command or a worker borrows a server's address: its own folder's, if it has one.
    known = dict(Node.objects.exclude(url="").order_by("-seen_at").values_list("id", "url"))
    return (known.get(settings.NODE_ID) or next(iter(known.values()), "")) + path


def queue_name(node_id: str) -> str:
    return f"node.{node_id}"


def enqueue(job: str, *args: object, node_id: str | None = None, delay: float = 0) -> None:
    """Send a job, by its dotted name, once the transaction commits.

    A job is only a nudge. Rows hold the intent, and the sweep sends again what was lost.
    """
    queue = queue_name(node_id) if node_id else None

    def send() -> None:
        current_app.send_task(job, args, queue=queue, countdown=delay or None, ignore_result=True)

    transaction.on_commit(send, robust=True)


def ask(node: Node, job: str, *args: object, timeout: float = 30) -> Any:
    """The result of a job that reads a node's disk."""
    if node.is_here:
        return import_string(job)(*args)
    if not (node.is_up and settings.REDIS_URL):
        raise Conflict(f"Node {node.name} holds these files and is down.")
    try:
        result = current_app.send_task(job, args, queue=queue_name(node.id), expires=timeout)
        # With a worker in this process, Celery takes every thread for one of its jobs.
        return result.get(timeout=timeout, disable_sync_subtasks=False)
    except Exception as error:
        if isinstance(error, JobTimeout) or outages.explain(error) == outages.REDIS:
            raise Conflict(f"Node {node.name} holds these files and does not answer.") from None
        raise


def lock(name: str) -> BaseFileLock:
    """A lock on part of this node's disk. A thread that holds it can take it again."""
    return FileLock(settings.DATA_DIR / "locks" / name, is_singleton=True)


def serving_lock() -> BaseFileLock:
    """Held by whatever has the data folder to itself. Taking it never waits."""
    return FileLock(settings.DATA_DIR / "serve.lock", blocking=False)


def is_free(name: str) -> bool:
    try:
        with lock(name).acquire(blocking=False):
            return True
    except Timeout:
        return False


def key_fingerprint() -> str:
    """Shows whether two secret keys are the same, and gives neither away."""
    return crypto.derive("fingerprint").hex()
