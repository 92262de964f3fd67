"""Celery's entry points into this app."""

from contextlib import suppress
from typing import Any

from celery import shared_task

from tickets import sync
from tickets.delivery import following, reading
from tickets.models import PullRequest, Watch
from tickets.publishing import job
from workspaces import checkouts, events
from workspaces.errors import Refused
from workspaces.models import Workspace


@shared_task
def publish(publication_id: int) -> None:
    job.publish(publication_id)


@shared_task
def poll(watch_id: int) -> None:
    sync.poll(Watch.objects.get(pk=watch_id))


@shared_task
def poll_pull_request(pull_id: int) -> None:
    following.poll(PullRequest.objects.get(pk=pull_id))


@shared_task(ignore_result=False, throws=(Refused,))
def read_changes(workspace_id: int, only: str | None) -> dict[str, Any]:
    return reading.read_here(Workspace.objects.get(pk=workspace_id), only)


@shared_task
def fetch_base(workspace_id: int) -> None:
    """So that a page can say how far behind the branch is."""
    task = Workspace.objects.get(pk=workspace_id).task
    with suppress(Refused):
        known = checkouts.base_commit(task.project, fetch=False, timeout=30)
        if checkouts.base_commit(task.project, fetch=True, timeout=30) != known:
            events.publish(task, "changes.changed", board=False)
