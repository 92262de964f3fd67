"""Claiming a session for one turn, and releasing it."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from workspaces import activity, crypto, inbox, nodes, prepared, tending
from workspaces.agent import questions, sessions
from workspaces.characters import repaired
from workspaces.inbox import Kind
from workspaces.models import Message, Node, Session, Turn

Status = Session.Status

INTERRUPTED = "banto was stopped during this turn. Nothing is lost: retry to go on."
CUT_OFF = "This turn was cut off before it could end, so it has no receipt."


def host_lock(task_id: int) -> str:
    """The name of the lock that a run holds from before its claim until after its release."""
    return f"turn-{task_id}"


@transaction.atomic
def claim(session_id: int) -> Turn | None:
    """A new turn, if the session is still queued and this node has room for another agent."""
    Node.objects.select_for_update(no_key=True).get(pk=settings.NODE_ID)  # one claim at a time
    session = Session.objects.select_related("task__project").get(pk=session_id)
    sessions.lock(session)
    running = _running_here()
    if (
        session.status != Status.QUEUED
        or nodes.stopping.is_set()
        or not _room(terminal=session.is_terminal)
        or running.filter(session__task=session.task).exists()
    ):
        return None
    if not (session.undelivered.exists() or session.undelivered_answer or session.is_terminal):
        sessions.set_status(session, Status.IDLE)  # what it was woken for has been withdrawn
        return None
    turn = Turn.objects.create(session=session, activity="Preparing the worktree")
    # An answer resumes the turn that asked, and a prompt sent with it would be an error.
    if not (session.resumes_with_an_answer or session.is_terminal):
        session.undelivered.update(turn=turn)
    sessions.set_status(session, Status.RUNNING)
    return turn


def mint_token(turn: Turn) -> str:
    """The token with which this turn's CLI calls the hooks. It opens nothing else."""
    token = crypto.new_token("hook")
    turn.update(token_digest=crypto.digest(token))
    return token


def for_token(token: str) -> Turn | None:
    return _running(crypto.digest(token))


@prepared.first
def _running(token_digest: str) -> QuerySet[Turn]:
    running = Turn.objects.filter(token_digest=token_digest, ended_at=None)
    return running.select_related("session__task__workspace")


@transaction.atomic
def release(turn: Turn, *, error: str = "", note: str = "") -> None:
    """Harmless when the turn has been ended already."""
    session, error = turn.session, repaired(error)
    sessions.lock(session)
    if not session.turns.filter(pk=turn.pk, ended_at=None).exists():
        return
    if note:
        session.messages.create(turn=turn, role=Message.Role.NOTICE, text=note)
    turn.update(ended_at=timezone.now(), token_digest="", activity="", error=error)
    was_stopped = session.turns.filter(pk=turn.pk, stop_requested=True).exists()
    questions.let_go(session, keep=not (was_stopped or session.is_terminal))
    if session.is_archived:
        sessions.set_status(session, Status.ARCHIVED)
        if session.task.is_closed:
            tending.request(session.task)
    elif session.is_terminal:  # It is suspended. What is queued for it waits for a person.
        error = "" if error == INTERRUPTED else error
        sessions.set_status(session, Status.FAILED if error else Status.IDLE, error=error)
    elif question := session.questions.filter(answered_at=None).last():
        sessions.set_status(session, Status.WAITING)
        questions.announce(question)
    elif _should_go_on(turn):
        sessions.set_status(session, Status.QUEUED)
    else:
        sessions.set_status(session, Status.FAILED if error else Status.IDLE, error=error)
        _report(turn)
    start_queued()


def start_queued() -> None:
    """Nudge as many of this node's queued sessions as there is room for, oldest first."""
    queued = Session.objects.filter(status=Status.QUEUED, task__workspace__node=settings.NODE_ID)
    for terminal in (False, True):
        waiting = queued.filter(is_terminal=terminal).order_by("active_at")
        for session_id in waiting.values_list("pk", flat=True)[: _room(terminal=terminal)]:
            nodes.enqueue("workspaces.jobs.run_session", session_id, node_id=settings.NODE_ID)


def end_abandoned() -> None:
    """End the turns that no run hosts: it was killed, could not write, or its node is down."""
    unended = Turn.objects.filter(ended_at=None).select_related("session__task__workspace__node")
    for turn in unended:
        task = turn.session.task
        node = task.workspace.node
        if nodes.is_free(host_lock(task.pk)) if node.is_here else not node.is_up:
            release(turn, error=INTERRUPTED, note=CUT_OFF)


def _report(turn: Turn) -> None:
    """Tell whoever is waiting that the agent has come to rest. Whoever stopped it knows."""
    session, task = turn.session, turn.session.task
    about = {"url": session.get_absolute_url(), "subject": f"turn:{task.pk}"}
    if turn.error:
        activity.record(task, None, "alert", f"The agent failed. {turn.error}", url=about["url"])
        people, title = [session.driver, task.assignee], "The agent failed"
        inbox.notify(task, people, Kind.FAILURE, title, by=None, excerpt=turn.error, **about)
    elif not session.turns.filter(pk=turn.pk, stop_requested=True).exists():
        reply = turn.messages.filter(role=Message.Role.ASSISTANT).last()
        said, title = reply.text if reply else "", "The agent has finished its turn"
        inbox.notify(task, [session.driver], Kind.FINISHED, title, by=None, excerpt=said, **about)


def _should_go_on(turn: Turn) -> bool:
    session = turn.session
    if turn.error == INTERRUPTED:
        return session.undelivered.exists() or session.undelivered_answer is not None
    # What a failed or stopped turn did not deliver waits for a person, or it would loop.
    return not turn.error and session.undelivered.filter(turn=None).exists()


def _room(*, terminal: bool) -> int:
    most: int = settings.MAX_TERMINALS if terminal else settings.MAX_AGENTS
    return max(0, most - _running_here().filter(session__is_terminal=terminal).count())


def _running_here() -> QuerySet[Turn]:
    return Turn.objects.filter(ended_at=None, session__task__workspace__node=settings.NODE_ID)
