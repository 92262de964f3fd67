from datetime import datetime
from typing import Any, Literal

from django.db.models import F
from ninja import Query, Status
from pydantic import Field

from workspaces import access, tasks
from workspaces.agent import permissions, questions, sessions
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.models import Message, Question, Session
from workspaces.views.http import Request

router = new_router("sessions")


class SessionIn(Schema):
    workflow: str
    prompt: str = ""
    branch: str | None = None
    plan_file: str | None = None


class MessageIn(Schema):
    text: str


class LaterMessages(Paging):
    after: int = Field(0, ge=0, lt=2**63)


class AnswerIn(Schema):
    id: int | None = None
    answers: dict[str, str] = {}
    allow: bool | None = None
    scope: Literal["once", "session", "project"] = "once"
    reason: str = ""


class PendingOut(Schema):
    id: int
    kind: str
    questions: list[dict[str, Any]]
    tool: str
    input: dict[str, Any]
    rule: str | None
    asked_of: str | None


class HandOverIn(Schema):
    username: str


class SessionOut(Schema):
    id: int
    task_id: int
    workflow: str
    status: Session.Status
    plan_file_path: str | None
    session_dir: str | None
    error: str | None
    pending: PendingOut | None
    cost_usd: float
    warning: str | None


class MessageOut(Schema):
    id: int
    role: Message.Role
    author: str | None
    text: str
    created_at: datetime
    queued: bool
    details: dict[str, Any]


def show(session: Session) -> SessionOut:
    question = session.pending
    blockers = ", ".join(one.key for one in tasks.open_blockers(session.task))
    return SessionOut(
        id=session.pk,
        task_id=session.task_id,
        workflow=session.workflow,
        status=Session.Status(session.status),
        plan_file_path=session.plan_file_path or None,
        session_dir=session.directory or None,
        error=session.error or None,
        pending=_show_pending(question) if question else None,
        cost_usd=session.cost,
        warning=f"This task is blocked by {blockers}." if blockers else None,
    )


def _show_pending(question: Question) -> PendingOut:
    return PendingOut(
        id=question.pk,
        kind=question.kind,
        questions=question.input["questions"] if question.asked else [],
        tool=question.tool,
        input=question.input,
        rule=(question.kind == "permission" and question.rule) or None,
        asked_of=question.asked_of.username if question.asked_of else None,
    )


def show_message(message: Message) -> MessageOut:
    return MessageOut(
        id=message.pk,
        role=Message.Role(message.role),
        author=message.author.username if message.author else None,
        text=message.text,
        created_at=message.created_at,
        queued=message.turn_id is None,
        details=message.details,
    )


@router.get("/tasks/{int:id}/sessions", response=Page[SessionOut])
def list_sessions(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(access.get_task(request.user, id).sessions.all(), show)


@router.post("/tasks/{int:id}/sessions", response={201: SessionOut})
def start_session(request: Request, id: int, body: SessionIn) -> Status[SessionOut]:
    session = sessions.start(
        access.get_task(request.user, id),
        by=request.user,
        workflow=body.workflow,
        prompt=body.prompt,
        start_branch=body.branch or "",
        choices={"plan_file": body.plan_file or ""},
    )
    return Status(201, show(session))


@router.get("/sessions/{int:id}", response=SessionOut)
def get_session(request: Request, id: int) -> SessionOut:
    return show(access.get_session(request.user, id))


@router.get("/sessions/{int:id}/messages", response=Page[MessageOut])
def list_messages(request: Request, id: int, paging: Query[LaterMessages]) -> dict[str, Any]:
    session = access.get_session(request.user, id)
    messages = session.messages.filter(pk__gt=paging.after).select_related("author")
    return paging.of(messages.order_by(F("turn_id").asc(nulls_last=True), "id"), show_message)


@router.post("/sessions/{int:id}/messages", response={201: MessageOut})
def send_message(request: Request, id: int, body: MessageIn) -> Status[MessageOut]:
    session = access.get_session(request.user, id)
    return Status(201, show_message(sessions.send(session, by=request.user, text=body.text)))


@router.post("/sessions/{int:id}/answer", response=SessionOut)
def answer(request: Request, id: int, body: AnswerIn) -> SessionOut:
    session = access.get_session(request.user, id)
    if body.allow is None:
        sessions.answer(session, by=request.user, answers=body.answers, question_id=body.id)
    else:
        verdict = body.model_dump(include={"allow", "scope", "reason"})
        permissions.decide(session, by=request.user, question_id=body.id, **verdict)
    return show(session)


@router.post("/sessions/{int:id}/hand-over", response=SessionOut)
def hand_over(request: Request, id: int, body: HandOverIn) -> SessionOut:
    session = access.get_session(request.user, id)
    questions.hand_over(session, by=request.user, username=body.username)
    return show(session)


@router.post("/sessions/{int:id}/stop", response=SessionOut)
def stop(request: Request, id: int) -> SessionOut:
    session = access.get_session(request.user, id)
    sessions.stop(session, by=request.user)
    return show(session)


@router.post("/sessions/{int:id}/retry", response=SessionOut)
def retry(request: Request, id: int) -> SessionOut:
    session = access.get_session(request.user, id)
    sessions.retry(session, by=request.user)
    return show(session)


@router.post("/sessions/{int:id}/archive", response=SessionOut)
def archive(request: Request, id: int) -> SessionOut:
    session = access.get_session(request.user, id)
    sessions.archive(session, by=request.user)
    return show(session)
