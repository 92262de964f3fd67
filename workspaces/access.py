"""The one place that decides who may see and do what.

Pages, API and sockets look objects up here, so a stranger gets the same 404 from each. The
functions that change things call `require_*` themselves, so no entry point can forget to.
"""

from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from workspaces import drawing, limits, prepared
from workspaces.errors import Deleted, Forbidden, NotFound, Refused
from workspaces.models import Membership, Project, Role, Session, Task, User

M = TypeVar("M", bound=Model)


def projects_for(user: User) -> QuerySet[Project]:
    if not user.is_active:
        return Project.objects.none()
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user)


def developed_by(user: User) -> QuerySet[Project]:
    if user.is_superuser:
        return projects_for(user)
    return Project.objects.filter(memberships__user=user, memberships__role=Role.DEVELOPER)


def tasks_for(user: User) -> QuerySet[Task]:
    """Deleted ones included."""
    return Task.objects.filter(project__in=projects_for(user)).select_related("project")


def open_tasks_for(user: User) -> QuerySet[Task]:
    return tasks_for(user).filter(deleted_at=None).exclude(status=Task.Status.DONE)


def get_project(user: User, pk: int) -> Project:
    return _found(Project, _project(user, int(pk)) if _is_id(pk) else None)


def get_task(user: User, pk: int, *, with_deleted: bool = False) -> Task:
    task = _found(Task, _task(user, int(pk)) if _is_id(pk) else None)
    if not with_deleted:
        require_not_deleted(task)
    return task


def get_session(user: User, pk: int) -> Session:
    session = _found(Session, _session(user, int(pk)) if _is_id(pk) else None)
    require_not_deleted(session.task)
    return session


def get_session_of(task: Task, pk: int) -> Session:
    return _found(Session, _session_of(task, pk) if _is_id(pk) else None)


def require_not_deleted(task: Task) -> None:
    if task.deleted_at:
        raise Deleted(task.project.get_absolute_url())


def one(visible: QuerySet[M], pk: int | str) -> M:
    """The row with this id among those already narrowed to what the person may see."""
    return _found(visible.model, visible.filter(pk=pk).first() if _is_id(pk) else None)


def people_in(project: Project) -> QuerySet[User]:
    """Everyone who can see the project."""
    members = Q(is_superuser=True) | Q(pk__in=project.memberships.values("user"))
    return User.objects.filter(members, is_active=True).order_by("username")


listed_people = prepared.rows(people_in)
listed_projects = prepared.rows(projects_for)


def get_person(project: Project, username: str) -> User:
    name = limits.one_line(username, "The username", longest=150)
    if person := people_in(project).filter(username=name).first():
        return person
    raise Refused(f"{name} is not on this project. An admin can add them.")


@drawing.shared
def is_developer(user: User, project: Project) -> bool:
    return user.is_superuser or _has_developer(project, user)


def rights_of(user: User) -> object:
    """A value that changes whenever what this person may do does."""
    return (
        set(user.memberships.values_list("project", "role")),
        user.may_run_commands,
        user.is_superuser,
    )


def require_developer(user: User, project: Project) -> None:
    if not is_developer(user, project):
        raise Forbidden("Only this project's developers can do that. Ask an admin for the role.")


def is_trusted(user: User, project: Project) -> bool:
    """Whether this person may have commands run in the project, as the server's user."""
    return user.can_run_commands and is_developer(user, project)


def require_trusted(user: User, project: Project) -> None:
    require_developer(user, project)
    if not user.can_run_commands:
        raise Forbidden("That needs the right to run commands, which an admin can grant.")


def may_steer(user: User, session: Session) -> bool:
    """Whether this person's words may reach the session's agent."""
    return not session.runs_commands or is_trusted(user, session.task.project)


def require_may_steer(user: User, session: Session) -> None:
    if session.runs_commands:
        require_trusted(user, session.task.project)


def require_admin(user: User) -> None:
    if not user.is_superuser:
        raise Forbidden("Only an admin can do that.")


def _is_id(pk: int | str) -> bool:
    return str(pk).isdecimal() and len(str(pk)) < 19


def _found(model: type[M], row: M | None) -> M:
    if row is None:
        name = model._meta.verbose_name
        raise NotFound(f"There is no such {name}, or you have no access to it.")
    return row


@prepared.first
def _project(user: User, pk: int) -> QuerySet[Project]:
    return projects_for(user).filter(pk=pk)


@prepared.first
def _task(user: User, pk: int) -> QuerySet[Task]:
    return tasks_for(user).filter(pk=pk)


@prepared.first
def _session(user: User, pk: int) -> QuerySet[Session]:
    return Session.objects.filter(pk=pk, task__in=tasks_for(user)).select_related("task__project")


@prepared.first
def _session_of(task: Task, pk: int) -> QuerySet[Session]:
    return task.sessions.filter(pk=pk)


@prepared.exists
def _has_developer(project: Project, user: User) -> QuerySet[Membership]:
    return project.memberships.filter(user=user, role=Role.DEVELOPER)
