"""Tickets and publications in the admin panel."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from planning.models import Plan
from tickets import publishing
from tickets.models import Publication, Ticket
from workspaces.admin.base import RowAdmin, actor
from workspaces.errors import Conflict
from workspaces.models import User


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
    due = publishing.due_tickets(plan) if plan.final_id else []
    if not due:
        raise Conflict("Its plan has no tickets left to publish.")
    if any(not one.publication or one.publication.revision_id != plan.final_id for one in due):
        raise Conflict("Its plan has tickets that nobody has confirmed. Publish from the task.")
    publishing.confirm(plan, by=by)


@admin.register(Publication)
class PublicationAdmin(RowAdmin):
    list_display = ["plan", "repository", "confirmed_by", "finished_at", "error"]
    list_filter = [("finished_at", admin.EmptyFieldListFilter), "plan__task__project"]
    search_fields = ["plan__title", "repository", "error"]
    actions = [retry_publishing]


@admin.register(Ticket)
class TicketAdmin(RowAdmin):
    list_display = ["plan", "state", "number", "problem"]
    list_filter = ["state", "included", "plan__task__project"]
    search_fields = ["title", "plan__title", "problem"]
    actions = [retry_publishing]
