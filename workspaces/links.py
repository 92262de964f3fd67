"""Invitations and password resets: links that an admin passes on, which expire and work once."""

from datetime import timedelta

from axes.utils import reset as lift_lockout
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from workspaces import access, crypto, limits, members, nodes
from workspaces.errors import Conflict, NotFound
from workspaces.models import AccessLink, Project, User

INVITATION_LIFE = timedelta(days=7)
RESET_LIFE = timedelta(days=1)


def invite(project: Project, *, by: User, role: str, note: str = "") -> tuple[AccessLink, str]:
    """The invitation, and its address for its only showing."""
    access.require_admin(by)
    note = limits.one_line(note, "The name", longest=100, required=False)
    return _make(by, INVITATION_LIFE, project=project, role=members.clean_role(role), note=note)


@transaction.atomic
def reset(user: User, *, by: User) -> tuple[AccessLink, str]:
    """A link with which `user` sets a new password. It takes the place of any earlier one."""
    access.require_admin(by)
    if not user.is_active:
        raise Conflict(f"{user} has been deactivated. Activate the account first.")
    forget_resets(user)
    return _make(by, RESET_LIFE, user=user)


def forget_resets(user: User) -> None:
    AccessLink.objects.filter(user=user, used_at=None).delete()


def open_invitations(project: Project) -> QuerySet[AccessLink]:
    return _usable().filter(project=project)


def revoke(project: Project, link_id: int, *, by: User) -> None:
    access.require_admin(by)
    access.one(open_invitations(project), link_id).delete()


def find(token: str) -> AccessLink:
    link = _usable().filter(digest=crypto.digest(token)).first()
    if link is None:
        raise _spent()
    return link


def use(link: AccessLink, user: User) -> None:
    """Spend the link on `user`, in the transaction that saves their account."""
    if not _usable().filter(pk=link.pk).update(used_at=timezone.now()):
        raise _spent()
    if link.project:
        members.join(link.project, user, link.role)
    else:
        lift_lockout(username=user.username)


def _make(by: User, life: timedelta, **fields: object) -> tuple[AccessLink, str]:
    token = crypto.new_token("link")
    link = AccessLink.objects.create(
        digest=crypto.digest(token), created_by=by, expires_at=timezone.now() + life, **fields
    )
    return link, nodes.public_url(reverse("access-link", args=[token]))


def _usable() -> QuerySet[AccessLink]:
    """A link is worth no more than the rights that its maker still has."""
    admins = User.objects.filter(is_active=True, is_superuser=True)
    fresh = AccessLink.objects.filter(used_at=None, expires_at__gt=timezone.now())
    return fresh.filter(created_by__in=admins).exclude(user__is_active=False)


def _spent() -> NotFound:
    return NotFound("This link has been used, has expired or was withdrawn. Ask for a new one.")
