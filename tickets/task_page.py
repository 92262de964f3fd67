"""What this app adds to a task's page and its card."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Count, Q
from django.urls import reverse

from planning import plans
from tickets import editing
from tickets.models import Amendment, Issue
from tickets.preview import Preview
from workspaces import drawing
from workspaces.models import Task, User
from workspaces.plugins import Mark, NextStep, Tab
from workspaces.tasks import has_run_commands

Panel = tuple[str, dict[str, Any]] | None


def tab(task: Task, user: User) -> Tab | None:
    plan = plans.current(task)
    # A working plan leads to no tickets, unless somebody has made some of it.
    if plan and (not plan.commanding_session or plan.tickets.exists()):
        url = reverse("tickets", args=[task.pk])
        return Tab("tickets", "Tickets", "ticket", url, count=editing.work_tickets(plan).count())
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
    done, total = _progress(task).get(task.pk, (0, 0))
    if total and done == total:
        return NextStep(
            "Finish", "check", reverse("task-move", args=[task.pk]), values={"status": "done"}
        )
    commit = plan.commits.last()
    if commit and commit.can_be_pushed and last.finished_at:
        return NextStep("Push branch", "branch", reverse("task-push", args=[task.pk]), values={})
    return None


def progress_panel(task: Task, user: User) -> Panel:
    done, total = _progress(task).get(task.pk, (0, 0))
    return ("tickets/_progress_panel.html", {"done": done, "total": total}) if total else None


def amendments_panel(task: Task, user: User) -> Panel:
    unseen = list(
        task.amendments.filter(
            Q(seen_by=None) | Q(cleared_at=None) if user.can_run_commands else Q(seen_by=None)
        )
        .select_related("revision")
        .defer("revision__content")
    )
    return ("tickets/_amendments.html", {"amendments": unseen}) if unseen else None


def card_marks(tasks: Sequence[Task]) -> Iterator[tuple[int, Mark]]:
    issues = Issue.objects.filter(card__in=tasks).exclude(number=None)
    closed = {task.pk for task in tasks if task.is_closed}
    for task_id, number, url, is_open in issues.values_list("card", "number", "url", "is_open"):
        # Worth a word only where the card and its issue disagree.
        state = "" if is_open != (task_id in closed) else " open" if is_open else " closed"
        yield task_id, Mark("issue", f"#{number}{state}", url=url)
    for task_id, (done, total) in _progress(*tasks).items():
        yield task_id, Mark("ticket", f"{done} of {total} done", "is-ok" if done == total else "")
    amended = Amendment.objects.filter(card__in=tasks, seen_by=None).order_by()
    for task_id in set(amended.values_list("card", flat=True)) - closed:
        yield task_id, Mark("diff", "Plan changed", "is-waiting")


@drawing.shared
def _progress(*tasks: Task) -> dict[int, tuple[int, int]]:
    children = (
        Task.objects.filter(parent__in=tasks, deleted_at=None)
        .exclude(ticket__outcome="Closed")
        .order_by()
        .values("parent")
    )
    counted = children.annotate(total=Count("pk"), done=Count("pk", Q(status=Task.Status.DONE)))
    return {row["parent"]: (row["done"], row["total"]) for row in counted}
