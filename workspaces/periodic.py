"""Work that comes round by itself."""

from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from workspaces import nodes, plugins
from workspaces.models import Node
from workspaces.steps import try_each


def sweep() -> None:
    try_each(plugins.on_sweep)


def nudge() -> None:
    if not _done_this_hour().exists():
        nodes.enqueue("workspaces.jobs.hourly", node_id=settings.NODE_ID)


def hourly() -> None:
    """Every node offers to do it, and the first does."""
    with transaction.atomic():
        list(Node.objects.select_for_update(no_key=True).order_by("pk"))
        if _done_this_hour().exists():
            return
        Node.objects.filter(pk=settings.NODE_ID).update(hourly_at=timezone.now())
    try_each(plugins.hourly)


def forget_old_sign_ins() -> None:
    call_command("clearsessions")


def _done_this_hour() -> QuerySet[Node]:
    return Node.objects.filter(hourly_at__gt=timezone.now() - timedelta(hours=1))
