"""Reviewing the plan of a Claude Code that runs on someone's own machine.

That agent can run commands, so it is answered under the same rules as a terminal here.
"""

from dataclasses import dataclass
from typing import Literal

from django.db import transaction
from django.utils import timezone

from planning import imports, plans
from planning.models import Conversation, Plan
from planning.review import feedback
from planning.text import document
from workspaces import access, crypto, events, limits, tasks
from workspaces.errors import NotFound
from workspaces.models import Project, Task, User


@dataclass(frozen=True)
class Answer:
    plan: Plan
    verdict: Literal["approve", "request_changes"] | None
    text: str = ""


def submit(project: Project, *, by: User, key: str, content: str) -> Plan:
    """The first plan of a conversation makes its task. Each later one is a revision."""
    access.require_developer(by, project)
    key, content = limits.one_line(key, "The conversation", longest=100), plans.clean(content)
    if conversation := _find(project, by, key):
        plan = conversation.plan
        # Sending the same text again must not undo what has been edited here since.
        if conversation.sent_digest != crypto.digest(content):
            plans.edit(plan, by=by, content=content)
        conversation.update(feedback="", sent_digest=crypto.digest(content))
        return plan
    with transaction.atomic():
        title = limits.clip(document.title_of(content) or "A plan from Claude Code", 400)
        task = tasks.create_task(
            project, by=by, title=title, status=Task.Status.REVIEW, assignee=by.username
        )
        plan = imports.from_text(task, by=by, content=content)
        Conversation.objects.create(plan=plan, key=key, sent_digest=crypto.digest(content))
    return plan


@transaction.atomic
def answer(project: Project, *, by: User, key: str) -> Answer:
    access.require_developer(by, project)
    if (conversation := _find(project, by, key)) is None:
        raise NotFound("This conversation has no open task.")
    plan, was_waiting = conversation.plan, conversation.is_waiting
    plan.lock()
    conversation.refresh_from_db(fields=["feedback"])
    found = Answer(plan, None)
    if text := conversation.feedback or feedback.take_away(plan):
        conversation.update(feedback=text)
        found = Answer(plan, "request_changes", text)
    elif plan.status in (Plan.Status.APPROVED, Plan.Status.FINAL):
        found = Answer(plan, "approve", feedback.approval_text(plan))
    conversation.update(asked_at=None if found.verdict else timezone.now())
    if found.verdict or not was_waiting:
        events.publish(plan.task, "review.changed", planId=plan.pk)
    return found


def _find(project: Project, by: User, key: str) -> Conversation | None:
    open_tasks = access.open_tasks_for(by).filter(project=project)
    return Conversation.objects.filter(key=key, plan__owner=by, plan__task__in=open_tasks).last()
