from datetime import datetime
from typing import Any, Literal

from ninja import File, Query, Status, UploadedFile

from workspaces import access, attachments, board, finishing, nodes, tasks, tending
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.models import Activity, Task, Workspace
from workspaces.views.http import Request

router = new_router("tasks")


class TaskIn(Schema):
    project_id: int
    title: str
    description: str | None = None
    status: Task.Status | None = None
    assignee: str | None = None
    labels: list[str] | None = None


class TaskChanges(Schema):
    title: str | None = None
    description: str | None = None
    status: Task.Status | None = None
    assignee: str | None = None
    labels: list[str] | None = None
    after: int | None = None
    before: int | None = None


class TaskFilter(Paging):
    status: Task.Status | None = None
    q: str = ""
    view: Literal["", "mine", "needs-me"] = ""
    assignee: str = ""
    label: str = ""
    project_id: int | None = None
    deleted: bool = False


class WorkspaceOut(Schema):
    state: Workspace.State
    node: str
    node_is_up: bool
    busy: bool
    warning: str | None
    error: str | None
    saved_ref: str | None
    pushed_at: datetime | None
    push_error: str | None


class TaskOut(Schema):
    id: int
    project_id: int
    parent_id: int | None
    key: str
    title: str
    description: str
    status: Task.Status
    position: int
    assignee: str | None
    labels: list[str]
    blocked_by: list[int]
    branch: str | None
    worktree_path: str | None
    workspace: WorkspaceOut | None
    url: str


class FinishOut(Schema):
    consequences: list[str]


class ActivityOut(Schema):
    id: int
    actor: str | None
    text: str
    created_at: datetime


class AttachmentOut(Schema):
    url: str
    markdown: str


def show(task: Task) -> TaskOut:
    workspace: Workspace | None = getattr(task, "workspace", None)
    in_place = workspace if workspace and workspace.is_ready else None
    return TaskOut(
        id=task.pk,
        project_id=task.project_id,
        parent_id=task.parent_id,
        key=task.key,
        title=task.title,
        description=task.description,
        status=Task.Status(task.status),
        position=task.position,
        assignee=task.assignee.username if task.assignee else None,
        labels=[label.name for label in task.labels.all()],
        blocked_by=[one.pk for one in task.blockers.all() if not one.is_closed],
        branch=in_place.branch if in_place else None,
        worktree_path=in_place.path if in_place else None,
        workspace=_show_workspace(workspace) if workspace else None,
        url=nodes.public_url(task.get_absolute_url()),
    )


def _show_workspace(workspace: Workspace) -> WorkspaceOut:
    return WorkspaceOut(
        state=Workspace.State(workspace.state),
        node=workspace.node.name,
        node_is_up=workspace.node.is_up,
        busy=workspace.is_busy,
        warning=workspace.warning or None,
        error=workspace.error or None,
        saved_ref=workspace.saved_ref or None,
        pushed_at=workspace.pushed_at,
        push_error=workspace.push_error or None,
    )


@router.get("/tasks", response=Page[TaskOut])
def list_tasks(request: Request, query: Query[TaskFilter]) -> dict[str, Any]:
    found = access.tasks_for(request.user).filter(deleted_at__isnull=not query.deleted)
    if query.project_id is not None:
        found = found.filter(project=access.get_project(request.user, query.project_id))
    if query.status:
        found = found.filter(status=query.status).order_by("position", "id")
    found = board.Filter(query.q, query.view, query.assignee, query.label).apply(
        found, request.user
    )
    return query.of(
        found.select_related("workspace__node", "assignee").prefetch_related("labels", "blockers"),
        show,
    )


@router.post("/tasks", response={201: TaskOut})
def create_task(request: Request, body: TaskIn) -> Status[TaskOut]:
    project = access.get_project(request.user, body.project_id)
    fields = body.model_dump(exclude={"project_id"}, exclude_none=True)
    task = tasks.create_task(project, by=request.user, **fields)
    return Status(201, show(task))


@router.get("/tasks/{int:id}", response=TaskOut)
def get_task(request: Request, id: int) -> TaskOut:
    return show(access.get_task(request.user, id))


@router.patch("/tasks/{int:id}", response=TaskOut)
def update_task(request: Request, id: int, body: TaskChanges) -> TaskOut:
    task = access.get_task(request.user, id)
    changes = body.changes(nullable={"assignee"})
    if "assignee" in changes:
        changes["assignee"] = body.assignee or ""
    tasks.update_task(task, by=request.user, **changes)
    return show(task)


@router.delete("/tasks/{int:id}", response={204: None})
def delete_task(request: Request, id: int) -> Status[None]:
    tasks.set_deleted(access.get_task(request.user, id), by=request.user, deleted=True)
    return Status(204, None)


@router.post("/tasks/{int:id}/restore", response=TaskOut)
def restore_task(request: Request, id: int) -> TaskOut:
    task = access.get_task(request.user, id, with_deleted=True)
    tasks.set_deleted(task, by=request.user, deleted=False)
    return show(task)


@router.post("/tasks/{int:id}/push", response={202: TaskOut})
def push_branch(request: Request, id: int) -> Status[TaskOut]:
    task = access.get_task(request.user, id)
    tending.request_push(task, by=request.user)
    return Status(202, show(task))


@router.post("/tasks/{int:id}/worktree/retry", response={202: TaskOut})
def retry_worktree(request: Request, id: int) -> Status[TaskOut]:
    task = access.get_task(request.user, id, with_deleted=True)
    tending.retry(task, by=request.user)
    return Status(202, show(task))


@router.get("/tasks/{int:id}/finish-preview", response=FinishOut)
def preview_finishing(request: Request, id: int) -> FinishOut:
    task = access.get_task(request.user, id)
    access.require_developer(request.user, task.project)
    return FinishOut(consequences=finishing.consequences(task))


@router.get("/tasks/{int:id}/activity", response=Page[ActivityOut])
def list_activity(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    def show_line(line: Activity) -> ActivityOut:
        actor = line.actor.username if line.actor else None
        return ActivityOut(id=line.pk, actor=actor, text=line.text, created_at=line.created_at)

    return paging.of(access.get_task(request.user, id).activity.select_related("actor"), show_line)


@router.post("/projects/{int:id}/attachments", response={201: AttachmentOut})
def attach(request: Request, id: int, file: File[UploadedFile]) -> Status[AttachmentOut]:
    project = access.get_project(request.user, id)
    image = attachments.upload(project, by=request.user, name=file.name or "", file=file)
    url = nodes.public_url(image.get_absolute_url())
    return Status(201, AttachmentOut(url=url, markdown=image.markdown))
