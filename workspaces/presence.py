"""Who has a task's page in front of them."""

from django.conf import settings
from django.db.models import QuerySet

from workspaces import events, inbox, nodes, prepared
from workspaces.models import Notification, Presence, Task, User

# The page itself shows these.
SEEN_ON_ARRIVAL = (Notification.Kind.FINISHED, Notification.Kind.FAILURE)


def arrive(task: Task, user: User, *, channel: str) -> None:
    fields = {"task": task, "user": user, "node": nodes.here()}
    if Presence.objects.get_or_create(channel=channel, defaults=fields)[1]:
        events.publish(task, "presence.changed", board=False)
        inbox.mark_read(user.notifications.filter(task=task, kind__in=SEEN_ON_ARRIVAL))


def leave(channel: str) -> None:
    for presence in Presence.objects.filter(channel=channel).select_related("task"):
        presence.delete()
        events.publish(presence.task, "presence.changed", board=False)


@prepared.rows
def others_on(task: Task, user: User) -> QuerySet[User]:
    others = Presence.on(task).exclude(user=user).values("user")
    return User.objects.filter(pk__in=others).order_by("username")


def forget_last_process() -> None:
    Presence.objects.filter(node=settings.NODE_ID).delete()
