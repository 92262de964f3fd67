"""Whom the agent's question waits on."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from workspaces import access, activity, events, inbox, json_input, limits, prepared
from workspaces.characters import repaired
from workspaces.errors import Conflict, Refused
from workspaces.models import Membership, Message, Question, Session, Task, Turn, User
from workspaces.plugins import Need

LOOKS = {
    "question": ("Agent question", "question", "_question_in_place.html"),
    "permission": ("Permission request", "key", "_permission_in_place.html"),
    "plan": ("Plan is ready", "plan", "_plan_in_place.html"),
}
TITLES = {
    "question": "The agent has a question",
    "permission": "The agent asks for permission",
    "plan": "The agent's plan is ready for review",
}


def needs(user: User, tasks: QuerySet[Task]) -> Iterator[Need]:
    """One that was put to somebody who has left waits on everyone."""
    if not _is_any_waiting():
        return
    on_project = Membership.objects.filter(
        user=OuterRef("asked_of"), project=OuterRef("session__task__project")
    )
    may_answer = Q(session__runs_commands=False) | Q(asked_of__may_run_commands=True)
    has_owner = Q(asked_of__is_active=True) & (
        Q(asked_of__is_superuser=True) | Exists(on_project) & may_answer
    )
    waiting = Question.objects.filter(
        Q(asked_of=user) | Q(asked_of=None) | ~has_owner,
        answered_at=None,
        session__status=Session.Status.WAITING,
        session__task__in=tasks,
    )
    for question in waiting.select_related("message", "asked_of", "session__task__project"):
        task, (label, icon, template) = question.session.task, LOOKS[question.kind]
        if question.asked_of == user or access.may_steer(user, question.session):
            yield Need(
                task=task,
                kind=question.kind,
                label=label,
                icon=icon,
                title=question.message.text,
                detail=task.title,
                url=_url(question),
                since=question.message.created_at,
                template=f"workspaces/chat/{template}",
                subject=question,
            )
    yield from _in_terminals(user, tasks)


def _in_terminals(user: User, tasks: QuerySet[Task]) -> Iterator[Need]:
    """What Claude Code asks in its own interface is answered there, and so has no row."""
    unanswered = Question.objects.filter(session=OuterRef("pk"), answered_at=None)
    waiting = Session.objects.filter(
        ~Exists(unanswered), is_terminal=True, status=Session.Status.WAITING, task__in=tasks
    )
    for session in waiting.select_related("started_by", "task__project"):
        driver = session.driver
        has_owner = driver.is_active and access.may_steer(driver, session)
        if driver == user if has_owner else access.may_steer(user, session):
            yield Need(
                task=session.task,
                kind="terminal",
                label="Terminal",
                icon="terminal",
                title="The agent is waiting in its terminal",
                detail=session.task.title,
                url=reverse("session-work", args=[session.pk]),
                since=session.active_at,
                template="workspaces/chat/_terminal_in_place.html",
                subject=session,
            )


@prepared.exists
def _is_any_waiting() -> QuerySet[Session]:
    return Session.objects.filter(status=Session.Status.WAITING)


def ask(
    turn: Turn,
    tool: str,
    arguments: dict[str, Any],
    *,
    tool_use_id: str = "",
    is_held: bool = False,
) -> Question:
    session = turn.session
    question = Question(
        session=session,
        tool=repaired(tool[:200]),
        input=json_input.made_storable(arguments),
        tool_use_id=repaired(tool_use_id[:200]),
        is_held=is_held,
    )
    question.asked_of = session.driver
    text = limits.clip(str(question), 2000)
    question.message = session.messages.create(turn=turn, role=Message.Role.QUESTION, text=text)
    question.save()
    return question


def let_go(session: Session, *, keep: bool) -> None:
    """No process waits for these any more. `keep` leaves the unanswered ones to be answered."""
    held = session.questions.filter(is_held=True, delivered_at=None)
    if keep:
        held.update(is_held=False)
    elif held.update(answered_at=timezone.now(), delivered_at=timezone.now()):
        inbox.settle(subject_of(session))


def announce(question: Question, *, by: User | None = None) -> None:
    inbox.notify(
        question.session.task,
        [question.asked_of],
        inbox.Kind.QUESTION,
        f"{by} handed you the agent's question" if by else TITLES[question.kind],
        by=by,
        excerpt=question.message.text,
        url=_url(question),
        subject=subject_of(question.session),
    )


@transaction.atomic
def hand_over(session: Session, *, by: User, username: str) -> None:
    task = session.task
    task.lock()
    session.refresh_from_db(fields=["status"])
    if (question := session.pending) is None:
        raise Conflict("That question has already been answered.")
    question.asked_of = access.get_person(task.project, username)
    if not access.may_steer(question.asked_of, session):
        raise Refused(f"{question.asked_of} may not run commands, and so cannot answer this.")
    question.save(update_fields=["asked_of"])
    inbox.settle(subject_of(session))
    announce(question, by=by)
    activity.record(task, by, "question", f"handed the agent's question to {question.asked_of}")
    events.publish(task, "session.changed", sessionId=session.pk, status=session.status)


def subject_of(session: Session) -> str:
    return f"question:{session.pk}"


def _url(question: Question) -> str:
    return f"{question.session.get_absolute_url()}#question-{question.pk}"
