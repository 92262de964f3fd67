"""Telling people what concerns them."""

import re
import unicodedata
from collections.abc import Iterable

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from workspaces import access, events, markdown, nodes, prepared
from workspaces.models import Notification, Presence, Task, User

Kind = Notification.Kind


def items_for(user: User) -> QuerySet[Notification]:
    """Nothing from a project that they have left, or about a deleted task."""
    visible = user.notifications.filter(task__project__in=access.projects_for(user))
    return visible.filter(task__deleted_at=None).select_related("task__project")


def unread_for(user: User) -> QuerySet[Notification]:
    return items_for(user).filter(read_at=None)


newest_unread = prepared.first(unread_for)


def notify(
    task: Task,
    people: Iterable[User | None],
    kind: Kind,
    title: str,
    *,
    by: User | None = None,
    excerpt: str = "",
    url: str = "",
    subject: str = "",
) -> None:
    """An item with a `subject` takes the place of an unread one on the same.

    What the agent does (`by` nobody) is no news to someone who is watching the task.
    """
    wanted = {person.pk for person in people if person and person != by}
    excerpt = excerpt[:2000]
    if kind in (Kind.MENTION, Kind.REPLY, Kind.REVIEW, Kind.FINISHED):  # These quote markdown.
        excerpt = markdown.without_marks(excerpt)
    watching = Presence.on(task).values_list("user", flat=True)
    for person in access.people_in(task.project).filter(pk__in=wanted):
        if subject:
            person.notifications.filter(subject=subject, read_at=None).delete()
        has_seen = by is None and kind != Kind.TASK and person.pk in watching
        is_mailed = settings.EMAIL_HOST and person.wants_email and person.email and not has_seen
        person.notifications.create(
            task=task,
            kind=kind,
            title=title,
            excerpt=Truncator(" ".join(excerpt.split())).chars(300),
            url=url or task.get_absolute_url(),
            subject=subject,
            read_at=timezone.now() if has_seen else None,
            mail_due_at=timezone.now() if is_mailed else None,
        )
        events.tell(person.pk, "inbox.changed")
        if is_mailed:
            nodes.enqueue("workspaces.jobs.send_mail")


def notify_mentioned(
    task: Task, text: str, *, by: User, place: str, url: str = "", earlier: str = ""
) -> set[User]:
    """Tell those whom `text` names, and whom its `earlier` wording did not."""
    people = _mentioned(task, text) - _mentioned(task, earlier)
    notify(
        task, people, Kind.MENTION, f"{by} mentioned you in {place}", by=by, excerpt=text, url=url
    )
    return people


def mark_read(items: QuerySet[Notification]) -> None:
    unread = items.filter(read_at=None)
    if owners := set(unread.values_list("user", flat=True)):
        unread.update(read_at=timezone.now())
        for user_id in owners:
            events.tell(user_id, "inbox.changed")


def settle(subject: str) -> None:
    """What these items asked for has been done, by whomever."""
    mark_read(Notification.objects.filter(subject=subject))


def _mentioned(task: Task, text: str) -> set[User]:
    text = unicodedata.normalize("NFKC", text)  # An input method writes ＠.
    words = markdown.words_outside_code(text) if "@" in text else ""
    # Only ASCII goes on with a name or an address: Japanese has no spaces around either.
    pattern = r"(?<![a-z0-9_@/])@{}(?![.+@-]?[a-z0-9_])"
    return {
        person
        for person in (access.people_in(task.project) if "@" in words else ())
        if re.search(pattern.format(re.escape(person.username)), words, re.IGNORECASE)
    }
