"""A person's own changes to the preview."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from planning.models import Plan, Revision
from planning.text import outline
from planning.text.document import Section
from tickets import anchoring
from tickets.models import Ticket
from tickets.text import graph
from workspaces import access, events, limits
from workspaces.errors import Conflict, Refused, TooLarge
from workspaces.models import User

LONGEST_TITLE = 256  # GitHub's limit, as is the next
MOST_ASSIGNEES = 10


@contextmanager
def changing(plan: Plan, *, by: User | None) -> Iterator[None]:
    """`by` is None for the agent, which is allowed to fill the preview."""
    if by:
        access.require_developer(by, plan.task.project)
    with transaction.atomic():
        plan.lock()
        if plan.publications.filter(finished_at=None).exists():
            raise Conflict("These tickets are being published. Wait until that has finished.")
        yield
        require_room(work_tickets(plan).count())
        announce(plan)


def announce(plan: Plan) -> None:
    events.publish(plan.task, "tickets.changed", planId=plan.pk)


def work_tickets(plan: Plan) -> QuerySet[Ticket]:
    return plan.tickets.filter(is_parent=False)


def parent_of(plan: Plan) -> Ticket:
    fields = {"title": plan.title[:LONGEST_TITLE], "revision": anchoring.basis(plan)}
    return plan.tickets.get_or_create(is_parent=True, defaults=fields)[0]


def add(plan: Plan, *, by: User, **fields: Any) -> Ticket:
    with changing(plan, by=by):
        parent_of(plan)
        last = work_tickets(plan).last()
        position = last.position + 1 if last else 0
        ticket = plan.tickets.create(revision=anchoring.basis(plan), position=position)
        _apply(ticket, fields)
    return ticket


def change(ticket: Ticket, *, by: User, **fields: Any) -> None:
    with changing(ticket.plan, by=by):
        _reload(ticket)
        if ticket.is_parent and fields.keys() & {"lines", "section", "blocked_by", "position"}:
            raise Refused("The parent issue stands for the whole plan, and has no place in it.")
        _apply(ticket, fields)


def merge(ticket: Ticket, other: Ticket, *, by: User) -> Ticket:
    """Make one ticket of two. If one of them has been published, that is the one that stays."""
    plan = ticket.plan
    with changing(plan, by=by):
        _reload(ticket, other)
        if ticket == other or other.plan_id != plan.pk or ticket.is_parent or other.is_parent:
            raise Refused("Choose another ticket of this plan to merge with.")
        if not other.is_only_proposed:
            ticket, other = other, ticket
        if not other.is_only_proposed:
            raise Conflict("Both tickets have been published. Close one of them instead.")
        both, basis = (ticket, other), anchoring.basis(plan)
        waits = {one.pk for each in both for one in each.blockers.all()} - {ticket.pk, other.pk}
        blocked = list(other.blocks.exclude(pk=ticket.pk))
        fields = {
            "lines": [part.start for one in both for part in anchoring.parts_in(basis, one)],
            "description": "\n\n".join(one.description for one in both if one.description),
            "labels": ticket.labels + other.labels,
            "assignees": ticket.assignees + other.assignees,
            "milestone": ticket.milestone or other.milestone,
        }
        other.delete()
        _apply(ticket, fields | {"blocked_by": waits})
        for one in blocked:
            set_blockers(one, [*one.blockers.all(), ticket])
    return ticket


def assign(ticket: Ticket, **fields: Any) -> list[str]:
    """Check and set plain fields, without saving. Returns the names of those that changed."""
    cleaners: dict[str, Callable[[Any], object]] = {
        "title": lambda value: limits.one_line(value, "A ticket's title", longest=LONGEST_TITLE),
        "description": limits.DESCRIPTION.check,
        "labels": limits.labels,
        "assignees": _clean_assignees,
        "milestone": lambda value: limits.one_line(
            value, "A milestone", longest=255, required=False
        ),
        "included": bool,
    }
    cleaned = {name: cleaners[name](value) for name, value in fields.items()}
    changed = [name for name, value in cleaned.items() if getattr(ticket, name) != value]
    for name in changed:
        setattr(ticket, name, cleaned[name])
    return changed


def part_named(revision: Revision, heading: str) -> Section:
    found = outline.find(revision.content, heading.lstrip("# ").strip())
    if not found:
        raise Refused(f"The plan has no heading “{heading[:200]}”. Use one as it is written.")
    return found[0]


def parts_at(revision: Revision, lines: Sequence[int]) -> list[Section]:
    """Without those that lie inside another of them."""
    everything = outline.parts(revision.content)
    if any(line not in everything for line in lines):
        raise Refused("That section is no longer in the plan. Reload, and choose another.")
    chosen = [everything[line] for line in sorted(set(lines))]
    return [part for part in chosen if not any(other.contains(part) for other in chosen)]


def set_blockers(ticket: Ticket, blockers: Sequence[Ticket]) -> None:
    pairs = Ticket.blockers.through.objects.filter(from_ticket__plan=ticket.plan_id)
    waits: dict[int, list[int]] = {}
    for waiting, blocker in pairs.values_list("from_ticket", "to_ticket"):
        waits.setdefault(waiting, []).append(blocker)
    for one in blockers:
        if graph.waits_for(waits, one.pk, ticket.pk):
            raise Refused(f"“{ticket}” and “{one}” would wait for each other.")
    ticket.blockers.set(blockers)


def put_in_order(tickets: Sequence[Ticket]) -> None:
    for position, ticket in enumerate(tickets):
        ticket.position = position
    Ticket.objects.bulk_update(tickets, ["position"])


def require_room(count: int) -> None:
    if count > limits.TICKETS_PER_PLAN:
        raise TooLarge(
            f"A plan can have at most {limits.TICKETS_PER_PLAN} tickets, and this would make "
            f"{count}. Split the plan."
        )


def _reload(*tickets: Ticket) -> None:
    for ticket in tickets:
        try:
            ticket.refresh_from_db()
        except Ticket.DoesNotExist:
            raise Conflict("That ticket has just been removed from the preview.") from None


def _apply(ticket: Ticket, fields: dict[str, Any]) -> None:
    plan, edited = ticket.plan, set(ticket.edited)
    if "section" in fields:
        heading = fields.pop("section")
        fields["lines"] = [part_named(anchoring.basis(plan), heading).start] if heading else []
    if "lines" in fields:
        basis = anchoring.basis(plan)
        parts = parts_at(basis, fields.pop("lines"))
        if parts != anchoring.parts_in(basis, ticket):
            ticket.revision, ticket.lines = basis, [part.start for part in parts]
            edited.add("lines")
    if "blocked_by" in fields:
        blockers = [access.one(work_tickets(plan), pk) for pk in fields.pop("blocked_by")]
        if set(blockers) != set(ticket.blockers.all()):
            set_blockers(ticket, blockers)
            edited.add("blockers")
    if "position" in fields:
        others = list(work_tickets(plan).exclude(pk=ticket.pk))
        others.insert(max(0, fields.pop("position")), ticket)
        put_in_order(others)
        edited.add("position")
    ticket.edited = sorted(edited.union(assign(ticket, **fields)))
    ticket.save()


def _clean_assignees(names: Sequence[str]) -> list[str]:
    cleaned = list(dict.fromkeys(filter(None, (name.strip().removeprefix("@") for name in names))))
    if len(cleaned) > MOST_ASSIGNEES or not all(
        re.fullmatch(r"[\w.@+-]{1,100}", one) for one in cleaned
    ):
        raise Refused(f"Assignees are up to {MOST_ASSIGNEES} user names, such as octocat.")
    return cleaned
