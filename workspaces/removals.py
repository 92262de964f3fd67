"""Removing a project or a node for good, which is refused while it stands for any work."""

import shutil

from django.db import transaction

from workspaces import access, nodes, placement
from workspaces.errors import Conflict
from workspaces.models import Node, Project, Task, User, Workspace


def check_project(project: Project) -> None:
    """Work is a workspace, or whatever an upper app keeps for a task: a plan needs no worktree."""
    if any(
        project.tasks.filter(**{f"{link.name}__isnull": False}).exists()
        for link in Task._meta.related_objects
        if link.related_model is Workspace or link.field.model._meta.app_label != "workspaces"
    ):
        raise Conflict(
            "Work has begun in this project, and its worktrees, plans or saved work would be lost. "
            "Remove its members and clean up its worktrees instead."
        )


@transaction.atomic
def remove_project(project: Project, *, by: User) -> None:
    access.require_admin(by)
    # With these held, no task can be added and none can begin work.
    Project.objects.select_for_update().get(pk=project.pk)
    list(project.tasks.select_for_update().values_list("pk"))
    check_project(project)
    project.tasks.all().delete()
    project.delete()
    if project.is_clone:
        for node in Node.objects.all():
            nodes.enqueue("workspaces.jobs.remove_clone", str(project.uid), node_id=node.pk)


def remove_clone(project_uid: str) -> None:
    if not Project.objects.filter(uid=project_uid).exists():
        shutil.rmtree(Project(uid=project_uid, is_clone=True).git_dir, ignore_errors=True)


def check_node(node: Node) -> None:
    if node.projects.filter(is_clone=False).exists() or node.workspaces.exists():
        raise Conflict("This node holds projects or worktrees, which would be stranded.")
    if node.is_here or node.is_up:
        raise Conflict("This node is running. Stop it first.")


@transaction.atomic
def remove_node(node: Node, *, by: User) -> None:
    access.require_admin(by)
    check_node(node)
    node.projects.update(node=next(iter(placement.working_nodes()), None) or nodes.here())
    node.delete()
