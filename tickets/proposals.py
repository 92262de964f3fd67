"""The preview of a plan's tickets. Nothing here reaches a tracker."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from django.db import transaction
from django.db.models import Max

from planning.models import Plan, Revision
from planning.text import outline
from planning.text.document import Section
from planning.text.matching import TOP, match
from tickets import listed
from tickets.models import Ticket
from workspaces import access, events, limits
from workspaces.errors import Conflict, Refused, TooLarge
from workspaces.models import User

LONGEST_TITLE = 256  # GitHub's limit

Action = Literal["create", "update", "unchanged", "dropped"]


@dataclass(frozen=True)
class Proposal:
    title: str
    section: str = ""
    section_twin: int = 0
    description: str = ""
    labels: Sequence[str] = ()
    milestone: str = ""


def basis(plan: Plan) -> Revision:
    """The revision that tickets quote. banto's list of issues comes after it."""
    return plan.final if plan.is_final and plan.final else plan.head


def section_of(ticket: Ticket, revision: Revision) -> Section | None:
    """By its heading or, for an issue whose heading has been reworded, by the text under it."""
    if not ticket.section:
        return None
    found = outline.find(revision.content, ticket.section, ticket.section_twin)
    if found or ticket.publication is None or ticket.is_editable:
        return found
    earlier = ticket.publication.revision.content
    if before := outline.find(earlier, ticket.section, ticket.section_twin):
        matching = match(earlier, revision.content)
        return matching.new.headings.get(matching.headings.get(before.start - 1, TOP))
    return None


def action_of(ticket: Ticket, revision: Revision) -> Action:
    if ticket.section and section_of(ticket, revision) is None:
        return "dropped"
    return "unchanged" if ticket.is_published else "create"


def version(plan: Plan) -> str:
    """Changes whenever anything that a person confirms by publishing does."""
    fields = ("pk", "title", "section", "description", "labels", "milestone", "included")
    seen = [
        basis(plan).pk,
        plan.task.project.issue_repository,
        list(plan.tickets.values_list(*fields, "section_twin")),
    ]
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16]


def from_outline(plan: Plan, *, by: User) -> None:
    access.require_developer(by, plan.task.project)
    content = basis(plan).content
    units = outline.outline(content)
    if not units:
        raise Refused(
            "No units of work were found in the plan. Give them headings such as "
            "“## Phase 1: Title”, or add tickets one by one."
        )
    _require_room(len(units))
    proposals = [
        Proposal(
            unit.title[:LONGEST_TITLE], unit.section.title, outline.twin_of(content, unit.section)
        )
        for unit in units
    ]
    replace(plan, proposals, only_add=True)


@transaction.atomic
def replace(plan: Plan, proposals: Sequence[Proposal], *, only_add: bool = False) -> None:
    """Make the preview these tickets. What is an issue already, or a person's edit, is kept.

    With `only_add`, so is every other ticket whose section is still in the plan.
    """
    _lock_idle(plan)
    _require_room(len(proposals))
    revision = basis(plan)
    earlier = {ticket: section_of(ticket, revision) for ticket in plan.tickets.all()}
    for position, proposal in enumerate(proposals):
        ticket = _match(proposal, revision, earlier)
        if ticket is None or (_is_replaceable(ticket) and not only_add):
            ticket = ticket or Ticket(plan=plan)
            _assign(ticket, revision, **vars(proposal))
            listed.adopt(ticket, revision.content)
        ticket.position = position
        ticket.save()
    for position, (ticket, section) in enumerate(earlier.items(), start=len(proposals)):
        if _is_replaceable(ticket) and not (only_add and (section or not ticket.section)):
            ticket.delete()
        else:
            ticket.update(position=position)
    _require_room(plan.tickets.count())
    announce(plan)


@transaction.atomic
def add(plan: Plan, proposal: Proposal, *, by: User) -> Ticket:
    access.require_developer(by, plan.task.project)
    _lock_idle(plan)
    _require_room(plan.tickets.count() + 1)
    last = plan.tickets.aggregate(last=Max("position", default=-1))["last"]
    ticket = Ticket(plan=plan, position=last + 1, is_edited=True)
    _assign(ticket, basis(plan), **vars(proposal))
    ticket.save()
    announce(plan)
    return ticket


@transaction.atomic
def change(ticket: Ticket, *, by: User, included: bool | None = None, **fields: Any) -> None:
    """Takes any of the fields of a `Proposal`."""
    plan = ticket.plan
    access.require_developer(by, plan.task.project)
    _lock_idle(plan)
    ticket.refresh_from_db()
    if not ticket.is_editable:
        raise Conflict("This ticket has been sent to the tracker. Edit its issue there.")
    _assign(ticket, basis(plan), **fields)
    ticket.included = ticket.included if included is None else included
    ticket.is_edited = True
    ticket.save()
    announce(plan)


def announce(plan: Plan) -> None:
    events.publish(plan.task, "tickets.changed", planId=plan.pk)


def _is_replaceable(ticket: Ticket) -> bool:
    return ticket.is_editable and not ticket.is_edited


def _match(
    proposal: Proposal, revision: Revision, earlier: dict[Ticket, Section | None]
) -> Ticket | None:
    """Takes from `earlier` the ticket with the same title, or else with the same section."""
    section = outline.find(revision.content, proposal.section, proposal.section_twin)
    by_section = [ticket for ticket, found in earlier.items() if section and found == section]
    by_title = [
        ticket for ticket in earlier if ticket.title.casefold() == proposal.title.casefold()
    ]
    both = [ticket for ticket in by_section if ticket in by_title]
    homeless = [ticket for ticket in by_title if earlier[ticket] is None or section is None]
    ticket = next(iter(both + by_section + homeless), None)
    if ticket:
        del earlier[ticket]
    return ticket


def _assign(
    ticket: Ticket,
    revision: Revision,
    *,
    title: str | None = None,
    section: str | None = None,
    section_twin: int = 0,
    description: str | None = None,
    labels: Sequence[str] | None = None,
    milestone: str | None = None,
) -> None:
    if title is not None:
        ticket.title = limits.one_line(title, "A ticket's title", longest=LONGEST_TITLE)
    if section is not None:
        heading = section.lstrip("# ").strip()
        found = outline.find(revision.content, heading, section_twin) if heading else None
        if heading and found is None:
            raise Refused(f"The plan has no heading “{heading[:200]}”. Use one as it is written.")
        ticket.section, ticket.section_twin = found.title if found else "", section_twin
    if description is not None:
        ticket.description = limits.DESCRIPTION.check(description)
    if labels is not None:
        ticket.labels = limits.labels(labels)
    if milestone is not None:
        ticket.milestone = limits.one_line(milestone, "A milestone", longest=255, required=False)


def _lock_idle(plan: Plan) -> None:
    plan.lock()
    if plan.publications.filter(finished_at=None).exists():
        raise Conflict("These tickets are being published. Wait until that has finished.")


def _require_room(count: int) -> None:
    if count > limits.TICKETS_PER_PLAN:
        raise TooLarge(
            f"A plan can have at most {limits.TICKETS_PER_PLAN} tickets, and this would make "
            f"{count}. Split the plan."
        )
