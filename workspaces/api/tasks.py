from datetime import datetime
from typing import Any

from ninja import Query, Status

from workspaces import access, nodes, tasks, tending
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.models import Task, Workspace
from workspaces.views.http import Request

router = new_router("tasks")


class TaskIn(Schema):
    project_id: int
    title: str
    description: str | None = None


class TaskChanges(Schema):
    title: str | None = None
    description: str | None = None
    status: Task.Status | None = None


class TaskFilter(Paging):
    project_id: int | None = None
    deleted: bool = False


class WorkspaceOut(Schema):
    state: Workspace.State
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
    branch: str | None
    worktree_path: str | None
    workspace: WorkspaceOut | None
    url: str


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
        branch=in_place.branch if in_place else None,
        worktree_path=in_place.path if in_place else None,
        workspace=_show_workspace(workspace) if workspace else None,
        url=nodes.public_url(task.get_absolute_url()),
    )


def _show_workspace(workspace: Workspace) -> WorkspaceOut:
    return WorkspaceOut(
        state=Workspace.State(workspace.state),
        busy=workspace.is_busy,
        warning=workspace.warning or None,
        error=workspace.error or None,
        saved_ref=workspace.saved_ref or None,
        pushed_at=workspace.pushed_at,
        push_error=workspace.push_error or None,
    )


@router.get("/tasks", response=Page[TaskOut])
def list_tasks(request: Request, query: Query[TaskFilter]) -> dict[str, Any]:
    found = access.tasks_for(request.user).select_related("workspace")
    if query.project_id is not None:
        found = found.filter(project=access.get_project(request.user, query.project_id))
    return query.of(found.filter(deleted_at__isnull=not query.deleted), show)


@router.post("/tasks", response={201: TaskOut})
def create_task(request: Request, body: TaskIn) -> Status[TaskOut]:
    project = access.get_project(request.user, body.project_id)
    description = body.description or ""
    task = tasks.create_task(project, by=request.user, title=body.title, description=description)
    return Status(201, show(task))


@router.get("/tasks/{int:id}", response=TaskOut)
def get_task(request: Request, id: int) -> TaskOut:
    return show(access.get_task(request.user, id))


@router.patch("/tasks/{int:id}", response=TaskOut)
def update_task(request: Request, id: int, body: TaskChanges) -> TaskOut:
    task = access.get_task(request.user, id)
    tasks.update_task(task, by=request.user, **body.model_dump())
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
