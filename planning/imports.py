"""Bringing in a plan that was written elsewhere. It becomes the task's current plan."""

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from planning import plans, repository
from planning.models import Plan
from planning.text import document, encoding
from workspaces import access, files, limits, nodes, tasks, tending
from workspaces.errors import Conflict
from workspaces.models import Session, Task, User


def from_text(task: Task, *, by: User, content: str) -> Plan:
    access.require_developer(by, task.project)
    return _create(task, by, plans.clean(document.unpasted(content)), note="Imported.")


def from_upload(task: Task, *, by: User, upload: "UploadedFile[bytes]") -> Plan:
    access.require_developer(by, task.project)
    return from_text(task, by=by, content=encoding.read(upload))


def from_repository(task: Task, *, by: User, path: str) -> Plan:
    """A file in the plan folder stays the plan's file. Any other is copied."""
    access.require_developer(by, task.project)
    path = files.clean_path(limits.one_line(path, "The file's path", longest=1000))
    if known := plans.plans_of(task).filter(path=path).first():
        plans.make_current(known)
        return known
    text = nodes.ask(tending.node_of(task), "planning.jobs.read_file", task.pk, path)
    own_path = path if repository.is_plan_path(path, task.project) else ""
    return _create(task, by, plans.clean(text), note=f"Imported from {path}."[:300], path=own_path)


def _create(task: Task, by: User, content: str, *, note: str, path: str = "") -> Plan:
    with transaction.atomic():
        task.lock()
        if task.sessions.filter(status__in=Session.BUSY).exists():
            raise Conflict("The agent is working on this task's plan. Wait for it, or stop it.")
        # A session may have named this path and then found no file there.
        plan = task.plans.filter(path=path).first() if path else None
        plan = plan or Plan.objects.create(task=task, owner=by, path=path)
        plans.store_edit(plan, content, by=by, note=note)
        if path:
            plan.update(on_disk=plan.latest)
        plans.make_current(plan)
        tasks.advance(
            task,
            Task.Status.PLANNING,
            only_from=[Task.Status.BACKLOG],
            because="a plan was imported",
        )
    tending.hurry(task)
    plan.refresh_from_db()
    return plan
