"""Which revision a plan's tickets follow, and where in a revision a ticket's parts are."""

from planning.models import Plan, Revision
from planning.text.document import Section
from tickets.models import Ticket
from tickets.text import identity


def basis(plan: Plan) -> Revision:
    """The last final revision. Until something is published, a newer draft comes before it."""
    if plan.final and (plan.is_final or plan.tickets.exclude(card=None, issue=None).exists()):
        return plan.final
    return plan.head


def load(plan: Plan) -> list[Ticket]:
    """With the parent first. Each revision's text is read once, not once for each ticket."""
    found = plan.tickets.select_related("issue", "card__project", "publication").prefetch_related(
        "revision", "blockers"
    )
    return list(found.order_by("-is_parent", "position", "id"))


def parts_in(revision: Revision, ticket: Ticket) -> list[Section]:
    successors = identity.follow(ticket.revision.content, revision.content) if ticket.lines else {}
    found = {successors[line] for line in ticket.lines if line in successors}
    return sorted(found, key=lambda part: part.start)
