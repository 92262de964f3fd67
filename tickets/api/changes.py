from dataclasses import asdict
from typing import Any

from ninja import Query, Status

from tickets.delivery import agreed, comments, following, reading, shipping
from tickets.models import LineComment
from workspaces import access, updating
from workspaces.api import sessions, tasks
from workspaces.api.base import Page, Paging, RowId, Schema, new_router
from workspaces.models import Task
from workspaces.views.http import Request

router = new_router("changes")


class FileOut(Schema):
    path: str
    old_path: str
    status: str
    added: int | None
    removed: int | None
    patch: str | None


class ChangesOut(Page[FileOut]):
    behind: int
    uncommitted: int
    conflicts: list[str]
    planned_untouched: list[str]
    unplanned: list[str]
    criteria: list[str]


class LineCommentIn(Schema):
    path: str
    start_line: int
    end_line: int
    body: str
    is_removed: bool = False


class LineCommentOut(LineCommentIn):
    id: int
    author: str
    pending: bool
    sent: bool


class SendIn(Schema):
    comment_ids: list[RowId] | None = None


class DeliverIn(Schema):
    title: str = ""


class AddressIn(Schema):
    keys: list[str]


class PullRequestOut(Schema):
    busy: bool
    error: str | None
    output: str | None
    number: int | None
    url: str | None
    state: str | None
    checks: str | None
    feedback: list[dict[str, str]]


def show_comment(comment: LineComment) -> LineCommentOut:
    place = {name: getattr(comment, name) for name in LineCommentIn.model_fields}
    return LineCommentOut(
        **place,
        id=comment.pk,
        author=comment.author.username,
        pending=comment.is_pending,
        sent=comment.sent_at is not None,
    )


def show_pull_request(task: Task) -> PullRequestOut:
    last, pull = task.deliveries.last(), following.current(task)
    return PullRequestOut(
        busy=last is not None and last.finished_at is None,
        error=(last.error if last else "") or (pull.error if pull else "") or None,
        output=(last.output or None) if last else None,
        number=pull.number if pull else None,
        url=pull.url if pull else None,
        state=pull.state if pull else None,
        checks=(pull.checks or None) if pull else None,
        feedback=pull.unaddressed if pull else [],
    )


@router.get("/tasks/{int:id}/changes", response=ChangesOut)
def get_changes(
    request: Request, id: int, paging: Query[Paging], path: str | None = None
) -> dict[str, Any]:
    task = access.get_task(request.user, id)
    found = reading.read(task, only=path or None)
    compared = agreed.compare(task, [one.path for one in found.files])
    return paging.of(found.files, asdict) | {
        "behind": found.behind,
        "uncommitted": found.uncommitted,
        "conflicts": found.conflicts,
        "planned_untouched": compared.untouched,
        "unplanned": compared.unplanned,
        "criteria": compared.criteria,
    }


@router.get("/tasks/{int:id}/changes/comments", response=Page[LineCommentOut])
def list_line_comments(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(
        comments.visible_to(request.user, access.get_task(request.user, id)), show_comment
    )


@router.post("/tasks/{int:id}/changes/comments", response={201: LineCommentOut})
def add_line_comment(request: Request, id: int, body: LineCommentIn) -> Status[LineCommentOut]:
    task = access.get_task(request.user, id)
    return Status(201, show_comment(comments.add(task, by=request.user, **body.model_dump())))


@router.delete("/tasks/{int:id}/changes/comments/{int:commentId}", response={204: None})
def delete_line_comment(request: Request, id: int, commentId: int) -> Status[None]:
    comments.delete(access.get_task(request.user, id), commentId, by=request.user)
    return Status(204, None)


@router.post("/tasks/{int:id}/changes/comments/submit", response={204: None})
def submit_line_comments(request: Request, id: int) -> Status[None]:
    comments.submit(access.get_task(request.user, id), by=request.user)
    return Status(204, None)


@router.post("/tasks/{int:id}/changes/comments/send", response=sessions.SessionOut)
def send_line_comments(request: Request, id: int, body: SendIn) -> sessions.SessionOut:
    task = access.get_task(request.user, id)
    return sessions.show(comments.send(task, by=request.user, comment_ids=body.comment_ids))


@router.post("/tasks/{int:id}/update-from-base", response={202: tasks.TaskOut})
def update_from_base(request: Request, id: int) -> Status[tasks.TaskOut]:
    task = access.get_task(request.user, id)
    updating.request(task, by=request.user)
    return Status(202, tasks.show(task))


@router.get("/tasks/{int:id}/pull-request", response=PullRequestOut)
def get_pull_request(request: Request, id: int) -> PullRequestOut:
    return show_pull_request(access.get_task(request.user, id))


@router.post("/tasks/{int:id}/pull-request", response={202: PullRequestOut})
def deliver(request: Request, id: int, body: DeliverIn = DeliverIn()) -> Status[PullRequestOut]:  # noqa: B008
    task = access.get_task(request.user, id)
    shipping.request(task, by=request.user, title=body.title)
    return Status(202, show_pull_request(task))


@router.post("/tasks/{int:id}/pull-request/address", response=sessions.SessionOut)
def address_feedback(request: Request, id: int, body: AddressIn) -> sessions.SessionOut:
    task = access.get_task(request.user, id)
    return sessions.show(following.address(task, by=request.user, keys=body.keys))
