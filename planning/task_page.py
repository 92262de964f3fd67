"""What this app adds to a task's page and its card."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.urls import reverse

from planning import plans
from planning.models import Plan
from planning.review import overview, signoff
from workspaces.models import Session, Task, User
from workspaces.plugins import Mark, NextStep, Tab


def tab(task: Task) -> Tab | None:
    if task.sessions.exists() or plans.current(task):
        return Tab("plan", "Plan", "plan", reverse("plan", args=[task.pk]))
    return None


def next_step(task: Task, user: User) -> NextStep | None:
    plan = plans.current(task)
    unsettled = task.sessions.filter(status__in=[*Session.BUSY, Session.Status.WAITING])
    if plan is None or plan.is_final or plan.is_blank or unsettled.exists():
        return None
    if signoff.obstacles(plan):
        if plan.status == Plan.Status.DRAFT and task.project.required_approvals:
            return NextStep(
                "Request review", "eye", reverse("plan-reviewers", args=[plan.pk]), "ask"
            )
        return None
    url = reverse("plan-finalize", args=[plan.pk])
    return NextStep("Finalize", "check", url, values={"revision": plan.head.number})


def import_link(task: Task) -> NextStep:
    return NextStep("Import a plan instead", "plan", reverse("plan-import", args=[task.pk]))


def card_marks(tasks: Sequence[Task]) -> Iterator[tuple[int, Mark]]:
    for summary in overview.summaries(Plan.objects.filter(task__in=tasks, is_current=True)):
        yield summary.plan.task_id, summary.mark
        if summary.open_threads:
            yield summary.plan.task_id, Mark("comment", str(summary.open_threads))


def reviewers_panel(task: Task, user: User) -> tuple[str, dict[str, Any]] | None:
    plan = plans.current(task)
    if plan is None:
        return None
    context = {
        "plan": plan,
        "standings": signoff.standings(plan),
        "missing": [] if plan.is_final else signoff.obstacles(plan),
        "notes": signoff.approval_notes(plan),
    }
    return "planning/review/_reviewers.html", context
