from typing import Any

from ninja import Query, Status

from workspaces import access, nodes, projects
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.models import Project
from workspaces.views.http import Request

router = new_router("projects")


class ProjectIn(Schema):
    repository: str
    name: str = ""
    github_repository: str | None = None
    token: str | None = None


class ProjectChanges(Schema):
    name: str | None = None
    base_branch: str | None = None
    plan_folder: str | None = None
    model: str | None = None
    plan_instructions: str | None = None
    spending_cap: float | None = None
    tracker: str | None = None
    tracker_target: str | None = None
    required_approvals: int | None = None
    require_resolved_threads: bool | None = None
    github_repository: str | None = None
    token: str | None = None


class ProjectOut(Schema):
    id: int
    url: str
    name: str
    key: str
    repository: str
    remote: str | None
    base_branch: str
    plan_folder: str
    model: str | None
    github_repository: str | None
    plan_instructions: str
    spending_cap: float | None
    tracker: str
    tracker_target: str | None
    has_token: bool
    required_approvals: int
    require_resolved_threads: bool


def show(project: Project) -> ProjectOut:
    return ProjectOut(
        id=project.pk,
        url=nodes.public_url(project.get_absolute_url()),
        name=project.name,
        key=project.key,
        repository=project.repository,
        remote=project.remote_name or None,
        base_branch=project.base_branch,
        plan_folder=project.plan_folder,
        model=project.model or None,
        github_repository=project.github_repository or None,
        plan_instructions=project.plan_instructions,
        spending_cap=project.spending_cap,
        tracker=project.tracker,
        tracker_target=project.tracker_target or None,
        has_token=bool(project.encrypted_token),
        required_approvals=project.required_approvals,
        require_resolved_threads=project.require_resolved_threads,
    )


@router.get("/projects", response=Page[ProjectOut])
def list_projects(request: Request, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(access.projects_for(request.user), show)


@router.post("/projects", response={201: ProjectOut})
def create_project(request: Request, body: ProjectIn) -> Status[ProjectOut]:
    project = projects.create_project(by=request.user, **body.model_dump(exclude_none=True))
    return Status(201, show(project))


@router.get("/projects/{int:id}", response=ProjectOut)
def get_project(request: Request, id: int) -> ProjectOut:
    return show(access.get_project(request.user, id))


@router.patch("/projects/{int:id}", response=ProjectOut)
def update_project(request: Request, id: int, body: ProjectChanges) -> ProjectOut:
    project = access.get_project(request.user, id)
    projects.update_project(project, by=request.user, **body.changes(nullable={"spending_cap"}))
    return show(project)
