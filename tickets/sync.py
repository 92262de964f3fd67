"""Keeping issues and cards in step, by polling: most servers cannot be reached by a webhook."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from tickets import cards, editing
from tickets.delivery import following
from tickets.models import Issue, PullRequest, Watch
from tickets.trackers import choice
from tickets.trackers.base import RemoteIssue, Throttled, TrackerError
from workspaces import access, events, nodes, tasks
from workspaces.errors import Refused
from workspaces.models import Project, Task, User

SEEN = ["title", "body", "is_open", "updated_at"]
# An unchanged list costs nothing against GitHub's rate limit.
INTERVAL = timedelta(seconds=15)
AFTER_FAILURE = timedelta(minutes=2)
CLOCK_SKEW = timedelta(minutes=15)
# A list can show a change late, so each poll reaches back over the one before.
OVERLAP = timedelta(minutes=1)


def watch(issue: Issue) -> None:
    start = {"since": timezone.now() - CLOCK_SKEW, "due_at": timezone.now() + INTERVAL}
    issue.project.watches.get_or_create(tracker=issue.tracker, target=issue.target, defaults=start)


def start_due() -> None:
    """On each sweep. Putting a poll off is the claim on it."""
    place = {name: OuterRef(name) for name in ("project", "tracker", "target")}
    followed = Issue.objects.filter(**place, card__isnull=False, card__deleted_at=None)
    due = Watch.objects.filter(Exists(followed), due_at__lte=timezone.now())
    for watch_id in due.values_list("pk", flat=True):
        if due.filter(pk=watch_id).update(due_at=timezone.now() + AFTER_FAILURE):
            nodes.enqueue("tickets.jobs.poll", watch_id)
    for issue in Issue.objects.filter(finishes_card=True).exclude(card=None):
        _finish_card(issue)


def poll_now(project: Project, *, by: User) -> None:
    access.require_developer(by, project)
    for one in project.watches.all():
        poll(one)
        if one.error:
            raise Refused(one.error)
    for pull in PullRequest.objects.filter(task__project=project, state__in=PullRequest.LIVE):
        following.poll(pull)


def poll(watch: Watch) -> None:
    had_error, now = watch.error, timezone.now()
    try:
        with choice.kind(watch.tracker)(watch.project, watch.target) as tracker:
            found, etag = tracker.changes(since=watch.since, etag=watch.etag)
    except (TrackerError, Refused) as error:
        pause = timedelta(seconds=error.seconds) if isinstance(error, Throttled) else AFTER_FAILURE
        watch.update(error=str(error), due_at=now + pause)
    else:
        by_number = {remote.number: remote for remote in found}
        for issue in _issues_of(watch).select_related("card__project"):
            if issue.number in by_number:
                take(issue, by_number[issue.number])
        since = max([watch.since, *(remote.updated_at - OVERLAP for remote in found)])
        # A tag belongs to its address, of which `since` is a part.
        etag = etag[:300] if since == watch.since else ""
        watch.update(since=since, etag=etag, error="", checked_at=now, due_at=now + INTERVAL)
    if watch.error != had_error:
        for card in Task.objects.filter(children__issues__in=_issues_of(watch)).distinct():
            events.publish(card, "tickets.changed", board=False)


@transaction.atomic
def take(issue: Issue, remote: RemoteIssue, *, is_fresh: bool = False) -> None:
    """Store how the tracker shows an issue. Only a change of state moves its card."""
    issue.refresh_from_db(fields=SEEN, from_queryset=Issue.objects.select_for_update())
    seen = {name: getattr(remote, name) for name in SEEN}
    is_stale = issue.updated_at and remote.updated_at < issue.updated_at and not is_fresh
    if is_stale or all(getattr(issue, name) == value for name, value in seen.items()):
        return
    was_open = issue.is_open
    issue.update(**seen)
    if issue.card is None:
        return
    if was_open != issue.is_open:
        issue.update(finishes_card=was_open)
        (_finish_card if was_open else _reopen_card)(issue)
    events.publish(issue.card, "task.changed")
    if ticket := getattr(issue, "ticket", None):
        editing.announce(ticket.plan)


def _issues_of(watch: Watch) -> QuerySet[Issue]:
    return watch.project.issues.filter(tracker=watch.tracker, target=watch.target)


@transaction.atomic
def _finish_card(issue: Issue) -> None:
    issue.refresh_from_db(fields=["finishes_card"], from_queryset=Issue.objects.select_for_update())
    if not (issue.finishes_card and (card := issue.card)):
        return
    card.lock()
    if cards.has_agent_at_work(card):
        return
    issue.update(finishes_card=False)
    if not card.is_closed:
        tasks.move(card, Task.Status.DONE, by=None, because=f"issue #{issue.number} was closed")


def _reopen_card(issue: Issue) -> None:
    if card := issue.card:
        card.lock()
        because = f"issue #{issue.number} was reopened"
        tasks.advance(card, Task.Status.READY, only_from=[Task.Status.DONE], because=because)
