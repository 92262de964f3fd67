"""What people do to sessions. Each act is a row first and a job second."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from workspaces import access, activity, events, inbox, limits, nodes, tending
from workspaces.agent import questions, workflows
from workspaces.errors import Conflict, Refused
from workspaces.git.repositories import check_branch_name
from workspaces.models import Message, Question, Session, Task, Turn, User

Status = Session.Status


def open_session(task: Task) -> Session | None:
    return task.sessions.exclude(status=Status.ARCHIVED).first()


def start(
    task: Task,
    *,
    by: User,
    workflow: str,
    prompt: str,
    start_branch: str = "",
    choices: Mapping[str, str] | None = None,
) -> Session:
    """Start a session. With no prompt, the task's own words are the first message."""
    access.require_developer(by, task.project)
    chosen = workflows.get(workflow)
    if chosen.runs_commands:
        access.require_trusted(by, task.project)
    text = _clean(prompt if prompt.strip() else f"{task.title}\n\n{task.description}".strip())
    if start_branch:
        check_branch_name(start_branch)
    with transaction.atomic():
        task.lock()
        if task.is_closed:
            raise Conflict("This task is done. Reopen it to start a session.")
        if task.sessions.filter(status__in=Session.BUSY).exists():
            raise Conflict("The agent is working on this task. Wait for it, or stop it first.")
        archive_open_session(task)
        tending.need_workspace(task, start_branch=start_branch)
        session = Session.objects.create(
            task=task,
            workflow=chosen.key,
            started_by=by,
            runs_commands=chosen.runs_commands,
            is_terminal=chosen.is_terminal,
            briefing=chosen.briefing(task),
        )
        chosen.begin(session, choices or {})
        details = {} if prompt.strip() else {"markdown": True}  # as a description is
        session.messages.create(role=Message.Role.USER, author=by, text=text, details=details)
        set_status(session, Status.QUEUED)
        url = session.get_absolute_url()
        activity.record(task, by, "ready", f"started a session: {chosen.name}", url=url)
        inbox.notify_mentioned(task, prompt, by=by, place="the chat", url=url)
        if task.assignee is None:
            task.assignee = by
            task.save(update_fields=["assignee"])
    return session


@transaction.atomic
def send(session: Session, *, by: User, text: str, may_answer: bool = True) -> Message:
    """Queue a message. While the agent waits on a question, the message is its answer.

    To a request for permission, it is the reason for saying no.
    Not so for one that was begun before the question came: `may_answer` is false for that.
    """
    access.require_may_steer(by, session)
    text = _clean(text)
    _lock_open(session)
    message = session.messages.create(role=Message.Role.USER, author=by, text=text)
    url = f"{session.get_absolute_url()}#message-{message.pk}"
    inbox.notify_mentioned(session.task, text, by=by, place="the chat", url=url)
    if may_answer and (question := session.pending):
        message.turn, message.delivered_at = question.message.turn, timezone.now()
        message.save()
        take_up(
            question,
            by=by,
            answers=dict.fromkeys(question.asked, text) or {"allow": False, "reason": text},
        )
    else:
        wake(session)
    return message


def send_to_work(task: Task, *, by: User, text: str) -> Session:
    """Tell the task's working session something, starting one if none is open."""
    session = open_session(task)
    if session is None or not session.runs_commands:
        return start(task, by=by, workflow="feature", prompt=text)
    send(session, by=by, text=text, may_answer=False)
    return session


def wake(session: Session) -> None:
    """Have queued messages delivered: now, after the running turn, or after the open question."""
    is_hosted = session.is_terminal and session.turns.filter(ended_at=None).exists()
    if session.is_busy or session.status == Status.WAITING or is_hosted:
        announce(session)
    else:
        set_status(session, Status.QUEUED)


@transaction.atomic
def answer(
    session: Session, *, by: User, answers: Mapping[str, str], question_id: int | None = None
) -> None:
    access.require_may_steer(by, session)
    question = lock_pending(session, question_id)
    if question.kind != "question":
        raise Refused("The agent asks for permission. Say whether to allow it.")
    if unanswered := [asked for asked in question.asked if not answers.get(asked, "").strip()]:
        raise Refused(f"Choose or write an answer to “{unanswered[0]}”")
    cleaned = {asked: limits.PROMPT.check(answers[asked]) for asked in question.asked}
    take_up(question, by=by, answers=cleaned)


def lock_pending(session: Session, question_id: int | None) -> Question:
    _lock_open(session)
    question = session.pending
    if question is None or question_id not in (None, question.pk):
        raise Conflict("That has already been answered.")
    return question


def take_up(question: Question, *, by: User, answers: dict[str, Any]) -> None:
    """Record the answer, and have the agent go on with it."""
    session = question.session
    if answers.get("allow") is True and not (question.is_held or question.tool_use_id):
        answers = answers | {"unused": True}
    question.answers, question.answered_by, question.answered_at = answers, by, timezone.now()
    question.save()
    inbox.settle(questions.subject_of(session))
    did = (
        "answered"
        if question.kind == "question"
        else "allowed"
        if question.is_allowed
        else "denied"
    )
    activity.record(session.task, by, "question", f"{did} “{question.message.text}”")
    if not session.questions.filter(answered_at=None).exists():
        set_status(session, Status.RUNNING if question.is_held else Status.QUEUED)


@transaction.atomic
def retry(session: Session, *, by: User) -> None:
    """Go on after a failure or a stop, with nothing typed again. It also resumes a terminal."""
    access.require_may_steer(by, session)
    _lock_open(session)
    if session.status not in (Status.FAILED, Status.IDLE):
        return
    if not (session.undelivered.exists() or session.undelivered_answer or session.is_terminal):
        session.messages.create(role=Message.Role.USER, author=by, text="Please continue.")
    if session.is_terminal:  # Its prompt may not be known to be empty, so it is started again.
        session.undelivered.update(is_urgent=True)
    wake(session)


@transaction.atomic
def stop(session: Session, *, by: User) -> None:
    """End the running turn. Harmless when there is none."""
    access.require_developer(by, session.task.project)
    lock(session)
    if session.status == Status.QUEUED:
        set_status(session, Status.IDLE)
    elif _request_stop(session):
        announce(session)


@transaction.atomic
def archive(session: Session, *, by: User) -> None:
    access.require_developer(by, session.task.project)
    lock(session)
    if not session.is_archived:
        archive_open_session(session.task)
        activity.record(
            session.task, by, "stop", "ended the session", url=session.get_absolute_url()
        )
        session.refresh_from_db()


def archive_open_session(task: Task) -> None:
    if session := open_session(task):
        _request_stop(session)
        set_status(session, Status.ARCHIVED)
        inbox.settle(questions.subject_of(session))


def announce(session: Session) -> None:
    events.publish(session.task, "chat.changed", board=False, sessionId=session.pk)


def lock(session: Session) -> None:
    """Reload under the task's lock, which orders every change to its sessions."""
    session.task.lock()
    session.refresh_from_db(fields=["status", "error"])


def set_status(session: Session, status: Session.Status, *, error: str = "") -> None:
    session.status, session.error, session.active_at = status, error, timezone.now()
    session.save(update_fields=["status", "error", "active_at"])
    events.publish(session.task, "session.changed", sessionId=session.pk, status=str(status))
    if status == Status.QUEUED:
        node_id = session.task.workspace.node_id
        nodes.enqueue("workspaces.jobs.run_session", session.pk, node_id=node_id)


def _lock_open(session: Session) -> None:
    lock(session)
    if session.is_archived:
        raise Conflict("This session has ended. Start a new one to go on.")


def _request_stop(session: Session) -> bool:
    running = Turn.objects.filter(session=session, ended_at=None)
    return bool(running.update(stop_requested=True))


def _clean(text: str) -> str:
    if not text.strip():
        raise Refused("Write a message first.")
    return limits.PROMPT.check(text)
