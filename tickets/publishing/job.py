"""Carrying a publication out. Every step can be taken again after a kill."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from filelock import Timeout

from planning import plan_files
from tickets import cards, editing, proposals
from tickets.models import Publication, Ticket
from tickets.preview import Preview, Row
from tickets.publishing import branch, creating, issue_list, linking, updating
from tickets.publishing.run import Run, Stopped, TakenOver, Wait
from tickets.text import graph
from tickets.trackers import base
from workspaces import activity, inbox, nodes, outages
from workspaces.errors import Refused

logger = logging.getLogger(__name__)
State = Ticket.State
# Far longer than any request to a tracker, so a job this silent has none under way.
ABANDONED = timedelta(minutes=5)


def publish(publication_id: int) -> None:
    # The claim keeps other nodes out. The lock shows this one that the claim's holder lives.
    with suppress(Timeout), nodes.lock(_lock_of(publication_id)).acquire(timeout=1):
        claim = {"claimed_by": settings.NODE_ID, "claimed_at": timezone.now(), "waiting_for": ""}
        if _ready().filter(pk=publication_id).update(**claim):
            _see_through(publication_id)


def _see_through(publication_id: int) -> None:
    publication = Publication.objects.select_related("plan__task__project").get(pk=publication_id)
    logger.info("%s started", _name(publication))
    error = ""
    try:
        with Run(publication) as run:
            _carry_out(run)
    except (Wait, base.Throttled) as wait:
        _pause(publication, wait.seconds, str(wait))
        return
    except TakenOver:
        return
    except Stopped:
        pass
    except (base.TrackerError, Refused) as failure:
        error = str(failure)
    except Exception as failure:
        if outages.explain(failure):
            raise  # The sweep takes it up again, as after a kill.
        logger.exception("%s hit an error", _name(publication))
        error = "banto hit an unexpected error. Its log has the details."
    try:
        _finish(publication, error)
    finally:
        publication.update(claimed_by="")


def release_claims() -> None:
    """Free what was claimed by a job that has died, here or elsewhere."""
    claimed = Publication.objects.filter(finished_at=None).exclude(claimed_by="")
    for one in claimed.filter(claimed_by=settings.NODE_ID):
        with suppress(Timeout), nodes.lock(_lock_of(one.pk)).acquire(blocking=False):
            claimed.filter(pk=one.pk, claimed_by=settings.NODE_ID).update(claimed_by="")
    elsewhere = claimed.exclude(claimed_by=settings.NODE_ID)
    if (lapsed := elsewhere.filter(claimed_at__lt=timezone.now() - ABANDONED)).exists():
        lapsed.update(claimed_by="")


def resend_lost_jobs() -> None:
    release_claims()
    for publication_id in _ready().values_list("pk", flat=True):
        nodes.enqueue("tickets.jobs.publish", publication_id)


def _lock_of(publication_id: int) -> str:
    return f"publication-{publication_id}"


def _name(publication: Publication) -> str:
    place = publication.target or publication.tracker
    return f"{publication.plan.task.key}: publication {publication.pk} to {place}"


def _ready() -> QuerySet[Publication]:
    is_time = Q(resume_at=None) | Q(resume_at__lte=timezone.now()) | Q(stop_requested=True)
    return Publication.objects.filter(is_time, finished_at=None, claimed_by="")


def _carry_out(run: Run) -> None:
    run.go_on()
    branch.push_first(run.publication)
    parent = run.preview.parent
    # Blockers come first, so that an issue's text can name them by number.
    rows = graph.in_order({row: row.blockers for row in run.preview.all_rows})
    confirmed = [row for row in rows if row.ticket.publication_id == run.publication.pk]
    for row in confirmed:
        if row.ticket.state in Ticket.WAITING and not (row is parent and row.exists):
            _attempt(_send, row, run)
    # The parent lists the others, so it is made first and written last.
    if parent and parent in confirmed and parent.exists and parent.ticket.state != State.FAILED:
        _attempt(updating.update, parent, run)
    for row in rows:
        if row.lacks_links and not row.is_dropped:
            _attempt(linking.link, row, run)


def _send(row: Row, run: Run) -> None:
    if row.ticket.wants_closing:
        updating.close(row, run)
    elif row.exists:
        updating.update(row, run)
    else:
        creating.create(row, run)
        # One that was found after a lost answer may have been edited in the preview since.
        if row.exists and row.is_due and row.substance() != row.ticket.sent:
            updating.update(row, run)


def _attempt(step: Callable[[Row, Run], None], row: Row, run: Run) -> None:
    run.go_on()
    try:
        step(row, run)
    except (base.Rejected, base.OutcomeUnknown) as error:
        logger.warning("%s: ticket %s failed: %s", _name(run.publication), row.ticket.pk, error)
        row.ticket.update(state=State.FAILED, problem=str(error), wants_closing=False)
    editing.announce(run.publication.plan)


def _pause(publication: Publication, seconds: float, reason: str) -> None:
    logger.info("%s waits for %d s: %s", _name(publication), seconds, reason)
    resume_at = timezone.now() + timedelta(seconds=seconds)
    publication.update(claimed_by="", resume_at=resume_at, waiting_for=reason)
    nodes.enqueue("tickets.jobs.publish", publication.pk, delay=seconds)
    editing.announce(publication.plan)


def _finish(publication: Publication, error: str) -> None:
    plan = publication.plan
    plan_files.catch_up(plan)
    with transaction.atomic():
        plan.lock()
        for ticket in publication.tickets.filter(state=State.PUBLISHING):
            resting = State.PUBLISHED if ticket.is_published else State.DRAFT
            ticket.update(state=State.FAILED if error else resting, wants_closing=False)
        preview = Preview(plan, publication)
        cards.link_blockers(preview)
        issue_list.write(publication, preview)
        publication.update(finished_at=timezone.now(), error=error)
        _report(publication)
        proposals.follow_final(plan)
        editing.announce(plan)


def _report(publication: Publication) -> None:
    task, by = publication.plan.task, publication.confirmed_by
    url, tickets = reverse("tickets", args=[task.pk]), publication.tickets.filter(is_parent=False)
    if count := tickets.exclude(outcome="").count():
        activity.record(task, by, "ticket", f"published {count} ticket{pluralize(count)}", url=url)
    if publication.error:
        logger.warning("%s failed: %s", _name(publication), publication.error)
    else:
        logger.info("%s ended with %d ticket%s", _name(publication), count, pluralize(count))
    if publication.error or tickets.filter(state=State.FAILED).exists():
        title = "Some tickets were not published"
        inbox.notify(task, [by], inbox.Kind.FAILURE, title, excerpt=publication.error, url=url)
