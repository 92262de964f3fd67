"""Filling the preview from the agent's list of tickets."""

from collections.abc import Sequence
from typing import Any

from planning.models import Plan, Revision
from planning.text.document import Section
from tickets import anchoring, editing
from tickets.models import Ticket
from tickets.proposals import leave_out_if_listed, state_blockers
from workspaces.errors import Refused


def fill_preview(plan: Plan, proposals: Sequence[dict[str, Any]]) -> None:
    """Make the preview these tickets. What is published, and each field a person set, is kept."""
    with editing.changing(plan, by=None):
        editing.require_room(len(proposals))
        parent, head = editing.parent_of(plan), plan.head
        if anchoring.basis(plan) != plan.final:
            parent.update(revision=head)
        earlier = {one: anchoring.parts_in(head, one) for one in anchoring.load(plan)[1:]}
        parts = [
            [editing.part_named(head, one["section"])] if one.get("section") else []
            for one in proposals
        ]
        tickets = _match(proposals, parts, earlier)
        proposed = [
            _take(ticket or Ticket(plan=plan, revision=head), proposal, found, head)
            for ticket, proposal, found in zip(tickets, proposals, parts, strict=True)
        ]
        others = [one for one in earlier if one not in proposed]
        kept = [one for one in others if one.edited or not one.is_only_proposed]
        plan.tickets.filter(pk__in=[one.pk for one in others if one not in kept]).delete()
        editing.put_in_order(proposed + kept)
        _name_blockers(proposed, proposals, kept)
        state_blockers(plan, head)


def _match(
    proposals: Sequence[dict[str, Any]],
    parts: list[list[Section]],
    earlier: dict[Ticket, list[Section]],
) -> list[Ticket | None]:
    """By title and section, then by section, then by title where a section does not say no."""
    found: list[Ticket | None] = [None] * len(proposals)
    free = dict(earlier)
    for needs_title, needs_part in ((True, True), (False, True), (True, False)):
        for index, proposal in enumerate(proposals):
            for ticket, own in free.items() if found[index] is None else ():
                has_title = ticket.title.casefold() == proposal["title"].strip().casefold()
                has_part = bool(set(own) & set(parts[index]))
                fits = has_part if needs_part else not (own and parts[index])
                if fits and (has_title or not needs_title):
                    found[index] = ticket
                    del free[ticket]
                    break
    return found


def _take(ticket: Ticket, proposal: dict[str, Any], parts: list[Section], head: Revision) -> Ticket:
    names = ("title", "description", "labels", "assignees", "milestone")
    editing.assign(
        ticket, **{n: proposal[n] for n in names if n in proposal and n not in ticket.edited}
    )
    if ticket.is_only_proposed and "lines" not in ticket.edited:
        ticket.revision, ticket.lines = head, [part.start for part in parts]
    if ticket.pk is None:
        leave_out_if_listed(ticket, head)
    if "blocked_by" in proposal or ticket.pk is None:
        ticket.is_outlined = "blocked_by" not in proposal
    ticket.save()
    return ticket


def _name_blockers(
    tickets: list[Ticket], proposals: Sequence[dict[str, Any]], kept: list[Ticket]
) -> None:
    by_title = {one.title.casefold(): one for one in kept}
    by_title |= {one["title"].casefold(): t for one, t in zip(proposals, tickets, strict=True)}
    named = {
        ticket: proposal["blocked_by"]
        for ticket, proposal in zip(tickets, proposals, strict=True)
        if "blocked_by" in proposal and "blockers" not in ticket.edited
    }
    for ticket in tickets:
        if ticket in named or (
            ticket.is_outlined and ticket.is_only_proposed and "blockers" not in ticket.edited
        ):
            ticket.blockers.clear()
    for ticket, titles in named.items():
        if unknown := [title for title in titles if title.casefold() not in by_title]:
            raise Refused(f"No ticket has the title “{unknown[0][:200]}”, so it can block nothing.")
        editing.set_blockers(ticket, [by_title[title.casefold()] for title in titles])
