"""What an admin does to someone's account."""

from collections.abc import Collection

from django.contrib.admin.models import LogEntry
from django.db import router, transaction
from django.db.models import ProtectedError
from django.db.models.deletion import Collector

from workspaces import access, links
from workspaces.errors import Conflict
from workspaces.models import User


@transaction.atomic
def save(user: User, *, by: User, fields: Collection[str]) -> None:
    """Store these fields of `user`. By save(), whose signal has their open sockets rechecked."""
    access.require_admin(by)
    if not (user.is_active and user.is_superuser):
        _require_another_admin(user, by)
    namesakes = User.objects.filter(username__iexact=user.username).exclude(pk=user.pk)
    if "username" in fields and namesakes.exists():
        raise Conflict("That name is taken.")
    user.save(update_fields=[*fields, "is_staff"])
    if not user.is_active:
        links.forget_resets(user)  # or it would work again once the account does


def set_active(user: User, *, by: User, active: bool) -> None:
    user.is_active = active
    save(user, by=by, fields=["is_active"])


def check_removal(user: User, *, by: User) -> None:
    if user == by:
        raise Conflict("You cannot delete your own account. Ask another admin.")
    if _has_history(user):
        raise Conflict("This person has a history here, under their name. Deactivate them instead.")


@transaction.atomic
def remove(user: User, *, by: User) -> None:
    access.require_admin(by)
    check_removal(user, by=by)
    _require_another_admin(user, by)
    user.delete()


def _has_history(user: User) -> bool:
    try:
        Collector(using=router.db_for_write(User)).collect([user])
    except ProtectedError:
        return True
    return LogEntry.objects.filter(user=user).exists()


def _require_another_admin(user: User, by: User) -> None:
    if user == by:
        raise Conflict("You cannot deactivate or demote yourself. Ask another admin.")
    # Locked, so that two admins cannot demote each other at the same moment.
    admins = User.objects.filter(is_active=True, is_superuser=True).order_by("pk")
    if list(admins.select_for_update()) == [user]:
        raise Conflict(f"{user} is the last active admin. Make someone else an admin first.")
