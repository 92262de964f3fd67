from datetime import datetime
from typing import Any

from ninja import Query, Status

from workspaces import access, board, inbox, nodes
from workspaces.api.base import Page, Paging, RowId, Schema, new_router
from workspaces.models import Notification
from workspaces.plugins import Need
from workspaces.views.http import Request

router = new_router("inbox")


class InboxFilter(Paging):
    unread: bool = False


class ReadIn(Schema):
    ids: list[RowId] | None = None


class ItemOut(Schema):
    id: int
    task_id: int
    kind: Notification.Kind
    title: str
    excerpt: str
    url: str
    read: bool
    created_at: datetime


class NeedOut(Schema):
    task_id: int
    kind: str
    title: str
    url: str
    since: datetime


def show(item: Notification) -> ItemOut:
    return ItemOut(
        id=item.pk,
        task_id=item.task_id,
        kind=Notification.Kind(item.kind),
        title=item.title,
        excerpt=item.excerpt,
        url=nodes.public_url(item.url),
        read=item.read_at is not None,
        created_at=item.created_at,
    )


def show_need(need: Need) -> NeedOut:
    url = nodes.public_url(need.url)
    return NeedOut(
        task_id=need.task.pk, kind=need.kind, title=need.title, url=url, since=need.since
    )


@router.get("/inbox", response=Page[ItemOut])
def list_inbox(request: Request, query: Query[InboxFilter]) -> dict[str, Any]:
    return query.of((inbox.unread_for if query.unread else inbox.items_for)(request.user), show)


@router.post("/inbox/read", response={204: None})
def mark_read(request: Request, body: ReadIn) -> Status[None]:
    items = request.user.notifications.all()
    inbox.mark_read(items if body.ids is None else items.filter(pk__in=body.ids))
    return Status(204, None)


@router.get("/needs", response=Page[NeedOut])
def list_needs(request: Request, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(board.needs_of(request.user, access.tasks_for(request.user)), show_need)
