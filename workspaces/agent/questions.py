"""Whom the agent's question waits on."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from workspaces import access, activity, events, inbox
from workspaces.errors import Conflict
from workspaces.models import Membership, Question, Session, Task, User
from workspaces.plugins import Need


def needs(user: User, tasks: QuerySet[Task]) -> Iterator[Need]:
    """One that was put to somebody who has left waits on everyone."""
    on_project = Membership.objects.filter(
        user=OuterRef("asked_of"), project=OuterRef("session__task__project")
    )
    has_owner = Q(asked_of__is_active=True) & (Q(asked_of__is_superuser=True) | Exists(on_project))
    waiting = Question.objects.filter(
        Q(asked_of=user) | Q(asked_of=None) | ~has_owner,
        answered_at=None,
        session__status=Session.Status.WAITING,
        session__task__in=tasks,
    )
    for question in waiting.select_related("message", "asked_of", "session__task__project"):
        task = question.session.task
        yield Need(
            task=task,
            kind="question",
            label="Agent question",
            icon="question",
            title=question.message.text,
            detail=task.title,
            url=_url(question),
            since=question.message.created_at,
            template="workspaces/chat/_question_in_place.html",
            subject=question,
        )


def announce(question: Question, *, by: User | None = None) -> None:
    inbox.notify(
        question.session.task,
        [question.asked_of],
        inbox.Kind.QUESTION,
        f"{by} handed you the agent's question" if by else "The agent has a question",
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
    question.save(update_fields=["asked_of"])
    inbox.settle(subject_of(session))
    announce(question, by=by)
    activity.record(task, by, "question", f"handed the agent's question to {question.asked_of}")
    events.publish(task, "session.changed", sessionId=session.pk, status=session.status)


def subject_of(session: Session) -> str:
    return f"question:{session.pk}"


def _url(question: Question) -> str:
    return f"{question.session.get_absolute_url()}#question-{question.pk}"
