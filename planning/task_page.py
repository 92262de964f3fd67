"""What this app adds to a task's page and its card."""

from collections.abc import Iterator, Sequence

from django.urls import reverse

from planning import plans
from planning.models import Plan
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
    url = reverse("plan-finalize", args=[plan.pk])
    return NextStep("Finalize", "check", url, values={"revision": plan.head.number})


def card_marks(tasks: Sequence[Task]) -> Iterator[tuple[int, Mark]]:
    current = Plan.objects.filter(task__in=tasks, is_current=True).exclude(latest=None)
    for task_id, status, number in current.values_list("task", "status", "latest__number"):
        if status == Plan.Status.FINAL:
            yield task_id, Mark("plan", "Final", "is-ok")
        else:
            yield task_id, Mark("plan", f"{Plan.Status(status).label}, rev {number}")
