"""What this app adds to a task's page and its card."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse

from planning import plans
from planning.models import Plan
from tickets import editing, progress
from tickets.models import Amendment, Issue, Ticket
from tickets.preview import Preview
from workspaces import prepared
from workspaces.models import Task, User
from workspaces.plugins import Mark, NextStep, Tab
from workspaces.tasks import has_run_commands

Panel = tuple[str, dict[str, Any]] | None


def tab(task: Task, user: User) -> Tab | None:
    plan = plans.current(task)
    # A working plan leads to no tickets, unless somebody has made some of it.
    if plan and (not plan.commanding_session or plan.tickets.exists()):
        url = reverse("tickets", args=[task.pk])
        return Tab("tickets", "Tickets", "ticket", url, count=len(_ticket_ids(plan)))
    return None


def next_step(task: Task, user: User) -> NextStep | None:
    plan = plans.current(task)
    if plan is None or not plan.is_final or has_run_commands(task):
        return None
    url, last = reverse("tickets", args=[task.pk]), plan.publications.last()
    if last is None or not plan.tickets.exclude(card=None).exists():
        return NextStep("Create tickets", "ticket", url, "tickets")
    if last.revision_id != plan.final_id and Preview(plan).due:
        return NextStep("Update tickets", "ticket", url, "tickets")
    done, total = progress.of(task)
    if total and done == total:
        return NextStep(
            "Finish", "check", reverse("task-move", args=[task.pk]), values={"status": "done"}
        )
    commit = plan.commits.last()
    if commit and commit.can_be_pushed and last.finished_at:
        return NextStep("Push branch", "branch", reverse("task-push", args=[task.pk]), values={})
    return None


def progress_panel(task: Task, user: User) -> Panel:
    done, total = progress.of(task)
    return ("tickets/_progress_panel.html", {"done": done, "total": total}) if total else None


def amendments_panel(task: Task, user: User) -> Panel:
    unseen = _unseen_amendments(task, user)
    return ("tickets/_amendments.html", {"amendments": unseen}) if unseen else None


def card_marks(tasks: Sequence[Task]) -> Iterator[tuple[int, Mark]]:
    ids = [task.pk for task in tasks]
    closed = {task.pk for task in tasks if task.is_closed}
    for task_id, number, url, is_open in _issues(ids):
        # Worth a word only where the card and its issue disagree.
        state = "" if is_open != (task_id in closed) else " open" if is_open else " closed"
        yield task_id, Mark("issue", f"#{number}{state}", url=url)
    for task_id, (done, total) in progress.of_each(ids).items():
        yield task_id, Mark("ticket", f"{done} of {total} done", "is-ok" if done == total else "")
    for task_id in set(_amended(ids)) - closed:
        yield task_id, Mark("diff", "Plan changed", "is-waiting")


@prepared.rows
def _ticket_ids(plan: Plan) -> QuerySet[Ticket, int]:
    return editing.work_tickets(plan).values_list("pk", flat=True)


@prepared.rows
def _issues(task_ids: list[int]) -> QuerySet[Issue, tuple[Any, ...]]:
    issues = Issue.objects.filter(card__in=task_ids).exclude(number=None)
    return issues.values_list("card", "number", "url", "is_open")


@prepared.rows
def _amended(task_ids: list[int]) -> QuerySet[Amendment, int]:
    amended = Amendment.objects.filter(card__in=task_ids, seen_by=None).order_by()
    return amended.values_list("card", flat=True)


@prepared.rows
def _unseen_amendments(task: Task, user: User) -> QuerySet[Amendment]:
    unseen = Q(seen_by=None) | Q(cleared_at=None) if user.can_run_commands else Q(seen_by=None)
    return task.amendments.filter(unseen).select_related("revision").defer("revision__content")
