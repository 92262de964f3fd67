"""A person's confirmation, and the job that turns it into issues and cards.

GitHub has no idempotency key. So a ticket is marked as sent before it is sent, and one whose
answer never came is looked for, by the marker in its body, before it is ever sent again.
"""

import logging
from contextlib import closing
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from planning import plan_files
from planning.models import Plan
from tickets import bodies, issue_list, proposals
from tickets.models import Publication, Ticket
from tickets.trackers import base, choice
from workspaces import access, activity, limits, nodes, tasks
from workspaces.errors import Conflict
from workspaces.models import Task, User

logger = logging.getLogger(__name__)

State = Ticket.State

# How long a tracker gets to show an issue whose creation was never confirmed.
SETTLING_TIME = timedelta(seconds=10)


class Wait(Exception):
    def __init__(self, seconds: float, reason: str) -> None:
        super().__init__(reason)
        self.seconds = seconds


@transaction.atomic
def confirm(plan: Plan, *, by: User, version: str | None = None) -> None:
    """Publish the included tickets. Doing so twice, or with nothing left, is harmless."""
    access.require_developer(by, plan.task.project)
    plan.lock()
    if not plan.is_final:
        raise Conflict("Finalize the plan before publishing its tickets.")
    if plan.task.is_closed:
        raise Conflict("This task is done. Reopen it to publish its tickets.")
    if version is not None and version != proposals.version(plan):
        raise Conflict("The tickets have changed since you saw them. Check them, then publish.")
    if not plan.tickets.filter(included=True).exists():
        raise Conflict("There are no tickets to publish. Outline them from the plan first.")
    due = due_tickets(plan)
    if not due or plan.publications.filter(finished_at=None).exists():
        return
    publication = plan.publications.create(
        revision=proposals.basis(plan),
        repository=plan.task.project.issue_repository,
        confirmed_by=by,
    )
    for ticket in due:
        state = State.UNKNOWN if ticket.sent_at else State.PUBLISHING
        ticket.update(state=state, publication=publication, problem="")
    nodes.enqueue("tickets.jobs.publish", publication.pk)
    proposals.announce(plan)


def due_tickets(plan: Plan) -> list[Ticket]:
    revision = proposals.basis(plan)
    included = plan.tickets.filter(included=True).exclude(state=State.PUBLISHED)
    return [
        one for one in included if one.sent_at or proposals.action_of(one, revision) == "create"
    ]


def publish(publication_id: int) -> None:
    if not _ready().filter(pk=publication_id).update(claimed_by=settings.NODE_ID, waiting_for=""):
        return
    publication = Publication.objects.select_related("plan__task__project").get(pk=publication_id)
    try:
        _send_all(publication)
    except (Wait, base.Throttled) as wait:
        _pause(publication, wait.seconds, str(wait))
    except base.TrackerError as error:
        _finish(publication, error=str(error))
    except Exception:
        logger.exception("Publication %s failed", publication_id)
        _finish(publication, error="banto hit an unexpected error. Its log has the details.")
    else:
        _finish(publication)


def release_claims() -> None:
    """At start-up, free what the last process was working on."""
    Publication.objects.filter(claimed_by=settings.NODE_ID).update(claimed_by="")


def resend_lost_jobs() -> None:
    for publication_id in _ready().values_list("pk", flat=True):
        nodes.enqueue("tickets.jobs.publish", publication_id)


def _ready() -> QuerySet[Publication]:
    is_time = Q(resume_at=None) | Q(resume_at__lte=timezone.now())
    return Publication.objects.filter(is_time, finished_at=None, claimed_by="")


def _send_all(publication: Publication) -> None:
    project = publication.plan.task.project
    waiting = publication.tickets.filter(state__in=[State.PUBLISHING, State.UNKNOWN])
    with closing(choice.open_tracker(project, publication.repository)) as tracker:
        for ticket in waiting:
            if nodes.stopping.is_set():
                raise Wait(0, "banto is restarting.")
            _send(ticket, publication, tracker)
            proposals.announce(publication.plan)


def _send(ticket: Ticket, publication: Publication, tracker: base.Tracker) -> None:
    if ticket.sent_at and _is_settled(ticket, publication):
        return
    issue = base.NewIssue(
        title=ticket.title,
        body=bodies.body_of(ticket, publication.revision),
        marker=ticket.marker,
        labels=tuple(ticket.labels),
        milestone=ticket.milestone,
    )
    ticket.update(
        state=State.UNKNOWN,
        sent_at=timezone.now(),
        sent_body=issue.body,
        repository=publication.repository,
    )
    try:
        _published(ticket, publication, tracker.create_issue(issue))
    except base.OutcomeUnknown as unknown:
        ticket.update(sent_at=timezone.now(), problem=str(unknown))
        _is_settled(ticket, publication)
    except base.Rejected as rejected:
        ticket.update(state=State.FAILED, sent_at=None, problem=str(rejected))
    except base.TrackerError:
        ticket.update(state=State.PUBLISHING, sent_at=None)
        raise


def _is_settled(ticket: Ticket, publication: Publication) -> bool:
    """Look for a ticket that was sent without an answer. False means: send it again."""
    assert ticket.sent_at is not None
    project, looked_at = publication.plan.task.project, timezone.now()
    with closing(choice.open_tracker(project, ticket.repository)) as tracker:
        found = tracker.find_issue(ticket.marker, since=ticket.sent_at)
    if found:
        _published(ticket, publication, found)
        return True
    if (left := ticket.sent_at + SETTLING_TIME - looked_at) > timedelta(0):
        raise Wait(left.total_seconds(), "Checking whether an issue was created.")
    if ticket.problem:  # The tracker failed it in this publication, so a person decides.
        problem = f"{ticket.problem} The issue was not created. Publish again to retry."
        ticket.update(state=State.FAILED, problem=problem)
        return True
    return False


@transaction.atomic
def _published(ticket: Ticket, publication: Publication, issue: base.Issue) -> None:
    task = publication.plan.task
    card = tasks.add_card(
        task.project,
        by=publication.confirmed_by,
        title=ticket.title,
        description=limits.clip(bodies.work_of(ticket, publication.revision), 16_000),
        status=Task.Status.READY,
        parent=task,
        labels=ticket.labels,
    )
    ticket.update(
        state=State.PUBLISHED,
        card=card,
        number=issue.number or card.number,
        url=issue.url or nodes.public_url(card.get_absolute_url()),
        issue_id=issue.id,
        problem=issue.warning,
    )


def _pause(publication: Publication, seconds: float, reason: str) -> None:
    resume_at = timezone.now() + timedelta(seconds=seconds)
    publication.update(claimed_by="", resume_at=resume_at, waiting_for=reason)
    nodes.enqueue("tickets.jobs.publish", publication.pk, delay=seconds)
    proposals.announce(publication.plan)


def _finish(publication: Publication, *, error: str = "") -> None:
    plan_files.catch_up(publication.plan)
    with transaction.atomic():
        publication.tickets.filter(state=State.PUBLISHING).update(state=State.FAILED)
        issue_list.write(publication)
        if count := publication.tickets.filter(state=State.PUBLISHED).count():
            task, text = publication.plan.task, f"published {count} ticket{pluralize(count)}"
            url = reverse("tickets", args=[task.pk])
            activity.record(task, publication.confirmed_by, "ticket", text, url=url)
        publication.update(finished_at=timezone.now(), claimed_by="", error=error)
        proposals.announce(publication.plan)
