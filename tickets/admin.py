"""Tickets and publications in the admin panel."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from planning.models import Plan
from tickets.models import (
    Amendment,
    Delivery,
    Issue,
    LineComment,
    Publication,
    PullRequest,
    Ticket,
    Watch,
)
from tickets.preview import Preview
from tickets.publishing import confirming
from workspaces.admin.base import RowAdmin, actor
from workspaces.errors import Conflict
from workspaces.models import User

State = Ticket.State


@admin.action(description="Retry publishing")
def retry_publishing(model_admin: Any, request: HttpRequest, rows: QuerySet[Any]) -> None:
    one_a_plan = {row.plan_id: row for row in rows}.values()
    by = actor(request)
    model_admin.apply(request, one_a_plan, lambda row: _retry(row.plan, by), "Publishing again")


@transaction.atomic
def _retry(plan: Plan, by: User) -> None:
    """There is no preview here, so only what someone has already confirmed may go out."""
    plan.lock()
    if plan.publications.filter(finished_at=None).exists():
        raise Conflict("Its plan is still being published.")
    due = Preview(plan).due if plan.final_id else []
    if not due:
        raise Conflict("Its plan has no tickets left to publish.")
    failed = [row.ticket for row in due if row.ticket.state in (State.FAILED, State.UNKNOWN)]
    confirmed = [
        one.pk for one in failed if one.publication and one.publication.revision_id == plan.final_id
    ]
    if not confirmed:
        raise Conflict(
            "Its plan has only tickets that nobody has confirmed. Publish from the task."
        )
    confirming.confirm(plan, by=by, only=confirmed)


@admin.register(Publication)
class PublicationAdmin(RowAdmin):
    list_display = ["plan", "target", "confirmed_by", "finished_at", "error"]
    list_filter = [("finished_at", admin.EmptyFieldListFilter), "plan__task__project"]
    search_fields = ["plan__title", "target", "error"]
    actions = [retry_publishing]


@admin.register(Ticket)
class TicketAdmin(RowAdmin):
    list_display = ["plan", "state", "issue", "problem"]
    list_filter = ["state", "included", "is_parent", "plan__task__project"]
    search_fields = ["title", "plan__title", "problem"]
    heavy = ["sent"]
    actions = [retry_publishing]


@admin.register(Issue)
class IssueAdmin(RowAdmin):
    list_display = ["title", "card", "is_open", "updated_at"]
    list_filter = ["is_open", "tracker", "project"]
    search_fields = ["title", "target", "url"]
    heavy = ["body", "own_texts"]


@admin.register(Watch)
class WatchAdmin(RowAdmin):
    list_display = ["project", "checked_at", "error"]
    list_filter = ["tracker", "project"]
    search_fields = ["target", "error"]


@admin.register(PullRequest)
class PullRequestAdmin(RowAdmin):
    list_display = ["task", "state", "checks", "is_plan_only"]
    heavy = ["answers", "feedback"]
    list_filter = ["state", "is_plan_only", "task__project"]
    search_fields = ["url", "task__title"]


@admin.register(Amendment)
class AmendmentAdmin(RowAdmin):
    list_display = ["card", "revision", "seen_by", "created_at"]
    list_filter = ["created_at", "card__project"]
    search_fields = ["patch", "card__title"]


@admin.register(Delivery)
class DeliveryAdmin(RowAdmin):
    list_display = ["task", "requested_by", "step", "error", "finished_at"]
    list_filter = [("finished_at", admin.EmptyFieldListFilter), "task__project"]
    search_fields = ["title", "error"]


@admin.register(LineComment)
class LineCommentAdmin(RowAdmin):
    list_display = ["task", "author", "path", "body"]
    list_filter = ["created_at", "task__project"]
    search_fields = ["path", "body"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(is_pending=False)
