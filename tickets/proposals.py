"""Filling the preview from the plan's outline, and keeping it up to date."""

from collections.abc import Sequence
from itertools import product

from planning.models import Plan, Revision
from planning.text import dependencies, outline
from planning.text.checks import CRITERIA
from planning.text.document import Section
from planning.text.labels import split_heading
from tickets import amendments, anchoring, editing
from tickets.models import Ticket
from tickets.text import graph, identity
from tickets.text.excerpts import overlaps
from workspaces import activity, inbox, limits
from workspaces.errors import Refused
from workspaces.models import User

NO_UNITS = (
    "No units of work were found in the plan. Pick the headings that should be tickets, give them "
    "titles such as “## Phase 1: Title”, or add tickets one by one."
)


def from_outline(plan: Plan, *, by: User, lines: Sequence[int] | None = None) -> None:
    """Add a ticket for each unit of work, or each part at `lines`, that has none."""
    with editing.changing(plan, by=by):
        basis = anchoring.basis(plan)
        if lines is None:
            wanted = [unit.section for unit in outline.outline(basis.content)]
        else:
            wanted = editing.parts_at(basis, lines)
        if not wanted:
            raise Refused(NO_UNITS if lines is None else "Pick at least one heading.")
        editing.require_room(len(wanted))
        _bring_up_to(plan, basis, wanted)


def follow_final(plan: Plan) -> None:
    """With the plan locked. A publication under way calls this again when it has finished."""
    parent = plan.tickets.filter(is_parent=True).first()
    is_busy = plan.publications.filter(finished_at=None).exists()
    if parent and plan.final and parent.revision.number < plan.final.number and not is_busy:
        successors = identity.follow(parent.revision.content, plan.final.content)
        earlier = {
            successors.get(unit.section.start) for unit in outline.outline(parent.revision.content)
        }
        units = [unit.section for unit in outline.outline(plan.final.content)]
        _bring_up_to(
            plan, plan.final, [unit for unit in units if unit not in earlier], is_asked=False
        )
        editing.announce(plan)


def _bring_up_to(
    plan: Plan, revision: Revision, wanted: Sequence[Section], *, is_asked: bool = True
) -> None:
    parent = editing.parent_of(plan)
    placed: dict[Ticket, list[Section]] = {}
    for ticket in anchoring.load(plan)[1:]:
        parts = anchoring.parts_in(revision, ticket)
        amendments.note(ticket, parent.revision, revision)
        if parts and ticket.revision.number < revision.number:
            _follow(ticket, parts, revision)
        is_gone = ticket.lines and not parts and ticket.revision.number < revision.number
        if is_gone and ticket.is_only_proposed and not ticket.edited:
            ticket.delete()
        else:
            placed[ticket] = parts
    taken = [part for parts in placed.values() for part in parts]
    order = list(placed)
    new = [part for unit in wanted for part in _uncovered(unit, taken, revision)]
    room = max(0, limits.TICKETS_PER_PLAN - len(order))
    if len(new) > room and not is_asked:  # Finalizing must not fail for this.
        text = f"{len(new) - room} phases got no ticket: the most is {limits.TICKETS_PER_PLAN}"
        activity.record(plan.task, None, "alert", text)
        inbox.notify(plan.task, [plan.finalized_by], inbox.Kind.TASK, text)
        del new[room:]
    for part in new:
        ticket = Ticket(
            plan=plan, revision=revision, lines=[part.start], title=_title(part), is_outlined=True
        )
        leave_out_if_listed(ticket, revision)
        ticket.save()
        before = [
            at for at, one in enumerate(order) if placed[one] and placed[one][0].start < part.start
        ]
        order.insert(max(before, default=-1) + 1, ticket)
        placed[ticket] = [part]
    if not any("position" in ticket.edited for ticket in order):
        order.sort(key=lambda one: (not placed[one], placed[one][0].start if placed[one] else 0))
    editing.put_in_order(order)
    title = parent.title if "title" in parent.edited else plan.title[: editing.LONGEST_TITLE]
    parent.update(revision=revision, title=title)
    state_blockers(plan, revision)


def _uncovered(unit: Section, taken: list[Section], revision: Revision) -> list[Section]:
    """The unit or, where it has been put around parts that have tickets, their siblings."""
    inside = [part for part in taken if overlaps(unit, part)]
    if not inside:
        return [unit]
    levels = {part.level for part in inside if unit.contains(part)}
    siblings = (
        one
        for one in outline.parts(revision.content).values()
        if unit.contains(one) and one.level == min(levels, default=0)
    )
    return [
        one
        for one in siblings
        if not CRITERIA.search(one.title) and not any(overlaps(one, part) for part in inside)
    ]


def _follow(ticket: Ticket, parts: list[Section], revision: Revision) -> None:
    """A title that was its heading's goes on being so."""
    was = anchoring.parts_in(ticket.revision, ticket)
    follows = (
        len(was) == len(parts) and ticket.title == _title(was[0]) and "title" not in ticket.edited
    )
    title = _title(parts[0]) if follows else ticket.title
    ticket.update(title=title, revision=revision, lines=[part.start for part in parts])


def _title(part: Section) -> str:
    return split_heading(part.title)[1][: editing.LONGEST_TITLE].strip() or "Untitled"


def leave_out_if_listed(ticket: Ticket, revision: Revision) -> None:
    """A plan file that is continued in a new task has issues already. They stay the old task's."""
    plan = ticket.plan
    same_file = Ticket.objects.filter(plan__task__project=plan.task.project, plan__path=plan.path)
    earlier = same_file.exclude(plan=plan).exclude(card=None).filter(plan__in_worktree=True)
    for other in (
        earlier.select_related("issue", "card__project")
        if plan.path and plan.is_for_the_repository
        else ()
    ):
        if {part.start for part in anchoring.parts_in(revision, other)} & set(ticket.lines):
            ticket.included = False
            ticket.problem = (
                f"Left out, since {other.plan.task.key} published this as {other.reference}."
            )


def state_blockers(plan: Plan, revision: Revision) -> None:
    """As the plan words them. A loop is left open, and the plan's own checks point to it."""
    parts = {one: anchoring.parts_in(revision, one) for one in anchoring.load(plan)[1:]}
    may_follow = revision == anchoring.basis(plan)
    following = [
        one
        for one in parts
        if parts[one]
        and one.is_outlined
        and "blockers" not in one.edited
        and (may_follow or one.is_only_proposed)
    ]
    waits = {one: [] if one in following else list(one.blockers.all()) for one in parts}
    holders = {
        unit: [
            one for one, own in parts.items() if any(overlaps(unit.section, part) for part in own)
        ]
        for unit in outline.outline(revision.content)
    }
    for stated in dependencies.stated(revision.content):
        for ticket, blocker in product(
            holders[stated.unit], holders[stated.needed] if stated.needed else ()
        ):
            if ticket in following and not graph.waits_for(waits, blocker, ticket):
                waits[ticket].append(blocker)
    for ticket in following:
        ticket.blockers.set(waits[ticket])
