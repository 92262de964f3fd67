from datetime import datetime
from typing import Any

from ninja import Query, Status

from planning.api.plans import Which
from planning.models import Thread
from planning.review import reading, threads
from planning.text.anchors import Span
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.errors import Refused
from workspaces.views.http import Request

router = new_router("threads")


class ThreadIn(Schema):
    start_line: int | None = None
    end_line: int | None = None
    body: str = ""
    suggestion: str | None = None
    revision: int | None = None


class ThreadChanges(Schema):
    resolved: bool


class ReplyIn(Schema):
    body: str


class CommentChanges(Schema):
    body: str | None = None
    suggestion: str | None = None


class ProofOut(Schema):
    from_revision: int
    to_revision: int
    before: str
    after: str
    changed: bool


class CommentOut(Schema):
    id: int
    author: str | None
    body: str
    suggestion: str | None
    applied_in: int | None
    outcome: str | None
    proof: ProofOut | None
    created_at: datetime


class ThreadOut(Schema):
    id: int
    start_line: int | None
    end_line: int | None
    pending: bool
    outdated: bool
    resolved: bool
    author: str
    body: str
    quote: str
    revision: int
    delivery: str | None
    unanswered: bool
    says_changed_but_same: bool
    comments: list[CommentOut]


def show(shown: reading.ShownThread) -> ThreadOut:
    thread = shown.thread
    return ThreadOut(
        id=thread.pk,
        start_line=None if thread.is_outdated else thread.start_line,
        end_line=None if thread.is_outdated else thread.end_line,
        pending=thread.is_pending,
        outdated=thread.is_outdated,
        resolved=thread.is_resolved,
        author=str(shown.comments[0].comment.author),
        body=shown.comments[0].comment.body,
        quote=thread.quote,
        revision=thread.revision.number,
        delivery=shown.delivery,
        unanswered=shown.is_unanswered,
        says_changed_but_same=shown.is_flagged,
        comments=[_show_comment(comment) for comment in shown.comments],
    )


def _show_comment(shown: reading.ShownComment) -> CommentOut:
    comment, proof = shown.comment, shown.proof
    return CommentOut(
        id=comment.pk,
        author=comment.author.username if comment.author else None,
        body=comment.body,
        suggestion=comment.suggestion,
        applied_in=comment.applied_in.number if comment.applied_in else None,
        outcome=comment.outcome or None,
        proof=ProofOut(
            from_revision=proof.before.number,
            to_revision=proof.after.number,
            before=proof.old_text,
            after=proof.new_text,
            changed=proof.is_changed,
        )
        if proof
        else None,
        created_at=comment.created_at,
    )


def _reloaded(request: Request, thread: Thread) -> ThreadOut:
    return show(reading.threads_for(request.user, thread.plan, only=thread)[0])


@router.get("/tasks/{int:id}/plan/threads", response=Page[ThreadOut])
def list_threads(
    request: Request, id: int, which: Query[Which], paging: Query[Paging]
) -> dict[str, Any]:
    return paging.of(reading.threads_for(request.user, which.plan(request, id)), show)


@router.post("/tasks/{int:id}/plan/threads", response={201: ThreadOut})
def start_thread(
    request: Request, id: int, which: Query[Which], body: ThreadIn
) -> Status[ThreadOut]:
    plan, start, end = which.plan(request, id), body.start_line, body.end_line
    if start is None and end is not None:
        raise Refused("Give startLine too, or neither line to comment on the whole plan.")
    span = None if start is None else Span(start, start if end is None else end)
    fields = body.model_dump(include={"body", "suggestion", "revision"})
    return Status(
        201, _reloaded(request, threads.start(plan, by=request.user, span=span, **fields))
    )


@router.patch("/tasks/{int:id}/plan/threads/{int:threadId}", response=ThreadOut)
def change_thread(
    request: Request, id: int, threadId: int, which: Query[Which], body: ThreadChanges
) -> ThreadOut:
    thread = threads.get_thread(request.user, which.plan(request, id), threadId)
    threads.set_resolved(thread, by=request.user, resolved=body.resolved)
    return _reloaded(request, thread)


@router.post("/tasks/{int:id}/plan/threads/{int:threadId}/replies", response={201: ThreadOut})
def reply(
    request: Request, id: int, threadId: int, which: Query[Which], body: ReplyIn
) -> Status[ThreadOut]:
    thread = threads.get_thread(request.user, which.plan(request, id), threadId)
    threads.reply(thread, by=request.user, body=body.body)
    return Status(201, _reloaded(request, thread))


@router.patch("/tasks/{int:id}/plan/comments/{int:commentId}", response=ThreadOut)
def edit_comment(
    request: Request, id: int, commentId: int, which: Query[Which], body: CommentChanges
) -> ThreadOut:
    comment = threads.get_comment(request.user, which.plan(request, id), commentId)
    suggestion = body.suggestion if "suggestion" in body.model_fields_set else comment.suggestion
    text = comment.body if body.body is None else body.body
    threads.edit(comment, by=request.user, body=text, suggestion=suggestion)
    return _reloaded(request, comment.thread)


@router.delete("/tasks/{int:id}/plan/comments/{int:commentId}", response={204: None})
def delete_comment(request: Request, id: int, commentId: int, which: Query[Which]) -> Status[None]:
    threads.delete(
        threads.get_comment(request.user, which.plan(request, id), commentId), by=request.user
    )
    return Status(204, None)


@router.post("/tasks/{int:id}/plan/comments/{int:commentId}/apply", response=ThreadOut)
def apply_suggestion(request: Request, id: int, commentId: int, which: Query[Which]) -> ThreadOut:
    comment = threads.get_comment(request.user, which.plan(request, id), commentId)
    threads.apply_suggestion(comment, by=request.user)
    return _reloaded(request, comment.thread)
