"""Who is on a project, and in which role."""

from django.db import transaction

from workspaces import access, limits
from workspaces.errors import Refused
from workspaces.models import Membership, Project, Role, User


def set_role(project: Project, *, by: User, username: str, role: str) -> Membership:
    access.require_admin(by)
    name = limits.one_line(username, "The username", longest=150)
    user = User.objects.filter(username=name, is_active=True).first()
    if user is None:
        raise Refused(f"There is no active account named {name}. Send them an invitation.")
    return project.memberships.update_or_create(user=user, defaults={"role": clean_role(role)})[0]


def join(project: Project, user: User, role: str) -> None:
    """By an invitation, which never lowers the role that someone has."""
    if not access.is_developer(user, project):
        project.memberships.update_or_create(user=user, defaults={"role": role})


@transaction.atomic
def remove(project: Project, user_id: int, *, by: User) -> None:
    """What they wrote stays, under their name. Their open tasks become unassigned."""
    access.require_admin(by)
    user = access.one(User.objects.filter(memberships__project=project), user_id)
    project.memberships.get(user=user).delete()
    if not user.is_superuser:
        project.tasks.filter(assignee=user).exclude(status="done").update(assignee=None)


def clean_role(role: str) -> str:
    if role not in Role.values:
        raise Refused(f"The role must be one of: {', '.join(Role.values)}.")
    return role
