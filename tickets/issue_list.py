"""Writing a publication's issues into its plan."""

from planning import plans, revisions
from planning.models import Revision
from tickets import listed
from tickets.models import Publication, Ticket
from workspaces import limits, tending


def write(publication: Publication) -> None:
    """Store the list as banto's own revision, and commit it if the plan is still final."""
    plan = publication.plan
    plan.lock()
    published = plan.tickets.filter(state=Ticket.State.PUBLISHED).select_related("card__project")
    entries = {ticket.url: listed.entry(ticket) for ticket in published}
    content = listed.with_entries(plan.head.content, entries)
    if not entries or content == plan.head.content or len(content.encode()) > limits.PLAN.size:
        return
    revisions.add(
        plan, content, source=Revision.Source.BANTO, note="Listed the issues.", keep_status=True
    )
    if plan.is_final:
        plans.commit_latest(plan, by=publication.confirmed_by, subject="List the plan's issues")
    else:
        tending.request(plan.task)
