"""The header, tabs and info panel around every view of a task."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from workspaces import access, drawing, marks, plugins, presence, tasks, tending
from workspaces.models import Session, Task, User
from workspaces.views.http import Request


@drawing.page()
def render_in_frame(
    request: Request, task: Task, template: str, context: dict[str, Any], *, tab: str
) -> HttpResponse:
    return render(request, template, frame_context(request.user, task, tab=tab) | context)


def frame_context(user: User, task: Task, *, tab: str) -> dict[str, Any]:
    is_developer = access.is_developer(user, task.project)
    sessions = tasks.sessions_of(task)[::-1]
    steps = (offer(task, user) for offer in plugins.next_steps)
    return {
        "task": task,
        "project": task.project,
        "workspace": tending.workspace_of(task),
        "is_developer": is_developer,
        "is_trusted": is_developer and user.can_run_commands,
        "statuses": Task.Status.choices,
        "blockers": tasks.open_blockers(task),
        "labels": tasks.labels_of(task),
        "people": access.listed_people(task.project),
        "others_here": presence.others_on(task, user),
        "tab": tab,
        "waiting": _waiting_out_of_sight(task, tab),
        "tabs": tabs_of(task, user),
        "next_step": next(filter(None, steps), None)
        if is_developer and not task.is_closed
        else None,
        "sessions": sessions,
        "total_cost": sum(session.cost for session in sessions),
        "panels": [panel for offer in plugins.task_panels if (panel := offer(task, user))],
        "marks": marks.marks_for([task])[task.pk],
    }


def tabs_of(task: Task, user: User) -> list[plugins.Tab]:
    """A task opens on the first."""
    offered = [tab for offer in plugins.task_tabs if (tab := offer(task, user))]
    if (session := tasks.last_session(task)) and session.runs_commands:
        label, icon = ("Terminal", "terminal") if session.is_terminal else ("Chat", "comment")
        offered.insert(
            0, plugins.Tab("work", label, icon, reverse("session-work", args=[session.pk]))
        )
    start = plugins.Tab("start", "Start", "ready", reverse("session-new", args=[task.pk]))
    history = plugins.Tab("activity", "Activity", "clock", reverse("activity", args=[task.pk]))
    return [*(offered or [start]), history]


def _waiting_out_of_sight(task: Task, tab: str) -> Session | None:
    """A session that has a tab of its own, and asks something while another is shown."""
    session = tasks.last_session(task)
    if not (session and session.runs_commands and session.status == Session.Status.WAITING):
        return None
    # A terminal's one recorded question is its plan, which the review answers.
    return None if tab == "work" or (session.is_terminal and session.pending) else session
