"""Making cards of issues that a tracker already has."""

from collections.abc import Collection
from itertools import islice

from django.db import transaction

from tickets import sync
from tickets.models import Issue, Ticket
from tickets.text import issue_text
from tickets.trackers import choice
from tickets.trackers.base import RemoteIssue, TrackerError
from workspaces import access, limits, ordering, tasks
from workspaces.errors import Conflict, Refused
from workspaces.models import Project, Task, User

MOST_LISTED = 1000


def open_issues(project: Project, *, by: User) -> list[RemoteIssue]:
    """The newest that have no card yet."""
    access.require_developer(by, project)
    if not choice.kind(project.tracker).keeps_issues:
        raise Conflict(
            "This project has no outside tracker. An admin can choose one in its settings."
        )
    known = _known(project)
    # One whose answer was lost is banto's own too, and gets its card when it is found.
    markers = [
        one.marker for one in Ticket.objects.filter(issue__project=project, issue__number=None)
    ]
    try:
        with choice.open_for(project) as tracker:
            new = (one for one in tracker.issues(since=None) if one.number not in known)
            return list(
                islice((one for one in new if not any(m in one.body for m in markers)), MOST_LISTED)
            )
    except TrackerError as error:
        raise Refused(str(error)) from error


def import_issues(
    project: Project, *, by: User, numbers: Collection[int] | None = None
) -> list[Task]:
    """These issues, or every open one. Those that have a card already are passed over."""
    chosen = [
        one for one in open_issues(project, by=by) if numbers is None or one.number in numbers
    ]
    with transaction.atomic():
        ordering.lock_board(project)
        known = _known(project)
        if missing := set(numbers or ()) - known - {one.number for one in chosen}:
            raise Refused(f"#{min(missing)} is not an open issue of {choice.target_of(project)}.")
        by_number = {one.number: one for one in reversed(chosen) if one.number not in known}
        return [_import(project, remote, by) for remote in by_number.values()]


def _known(project: Project) -> set[int | None]:
    issues = project.issues.filter(
        tracker=project.tracker, target__iexact=choice.target_of(project)
    )
    return set(issues.values_list("number", flat=True))


def _import(project: Project, remote: RemoteIssue, by: User) -> Task:
    card = tasks.add_card(
        project,
        by=by,
        title=remote.title.strip()[:500] or f"Issue {remote.number}",
        description=issue_text.fit(remote.body.replace("\r\n", "\n"), limits.DESCRIPTION.size // 3),
        labels=[limits.clip(name[:50], 50) for name in remote.labels[: limits.MOST_LABELS]],
    )
    issue = Issue.objects.create(
        project=project,
        tracker=project.tracker,
        target=choice.target_of(project),
        number=remote.number,
        tracker_id=remote.id,
        url=remote.url,
        card=card,
    )
    sync.watch(issue)
    sync.take(issue, remote)
    return card
