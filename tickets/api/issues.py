from typing import Any

from ninja import Query, Status

from tickets import importing, sync
from tickets.trackers import choice
from tickets.trackers.base import RemoteIssue
from workspaces import access
from workspaces.api import tasks
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.views.http import Request

router = new_router("issues")


class IssuesIn(Schema):
    numbers: list[int] | None = None


class IssueOut(Schema):
    number: int
    title: str
    url: str
    labels: list[str]


class CheckOut(Schema):
    detail: str


def show(issue: RemoteIssue) -> IssueOut:
    return IssueOut(number=issue.number, title=issue.title, url=issue.url, labels=issue.labels)


@router.get("/projects/{int:id}/issues", response=Page[IssueOut])
def list_issues(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    project = access.get_project(request.user, id)
    return paging.of(importing.open_issues(project, by=request.user), show)


@router.post("/projects/{int:id}/issues/import", response=Page[tasks.TaskOut])
def import_issues(request: Request, id: int, body: IssuesIn) -> dict[str, Any]:
    project = access.get_project(request.user, id)
    cards = importing.import_issues(project, by=request.user, numbers=body.numbers)
    return {"items": [tasks.show(card) for card in cards], "count": len(cards)}


@router.post("/projects/{int:id}/issues/sync", response={204: None})
def sync_issues(request: Request, id: int) -> Status[None]:
    sync.poll_now(access.get_project(request.user, id), by=request.user)
    return Status(204, None)


@router.post("/projects/{int:id}/tracker/check", response=CheckOut)
def check_tracker(request: Request, id: int) -> CheckOut:
    return CheckOut(detail=choice.check(access.get_project(request.user, id), by=request.user))
