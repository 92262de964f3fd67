"""What this app adds to a task's page and its card."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.urls import reverse

from planning import plans
from planning.models import Plan
from planning.review import overview, signoff
from planning.text import document
from workspaces import tasks
from workspaces.models import Session, Task, User
from workspaces.plugins import Mark, NextStep, Tab


def tab(task: Task, user: User) -> Tab | None:
    session, plan = tasks.last_session(task), plans.in_view(task)
    url = reverse("plan", args=[task.pk])
    if not (session and session.runs_commands):  # Then the chat is on this tab too.
        return Tab("plan", "Plan", "plan", url) if session or plan else None
    if plan is None:
        return None
    is_own = session in plan.all_sessions()
    done, total = document.checklist(plan.head.content) if is_own else (0, 0)
    return Tab(
        "plan",
        "Plan",
        "plan",
        url,
        count=f"{done}/{total}" if total else 0,
        has_news=not plans.has_read(plan, user, plan.head.number),
        opens_itself=is_own and not session.is_archived,
    )


def next_step(task: Task, user: User) -> NextStep | None:
    plan = plans.current(task)
    statuses = {session.status for session in tasks.sessions_of(task)}
    is_unsettled = not statuses.isdisjoint([*Session.BUSY, Session.Status.WAITING])
    if plan is None or plan.is_final or plan.is_blank or is_unsettled:
        return None
    if plan.commanding_session:  # A working plan leads to no tickets.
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


def card_marks(shown: Sequence[Task]) -> Iterator[tuple[int, Mark]]:
    return overview.marks([task.pk for task in shown])


def reviewers_panel(task: Task, user: User) -> tuple[str, dict[str, Any]] | None:
    plan = plans.in_view(task)
    if plan is None:
        return None
    context = {
        "plan": plan,
        "standings": signoff.standings(plan),
        "missing": signoff.still_needed(plan),
        "notes": signoff.approval_notes(plan),
    }
    return "planning/review/_reviewers.html", context
