"""Writing a publication's issues into its plan."""

from contextlib import suppress

from planning import plans, revisions
from planning.models import Revision
from tickets.models import Publication
from tickets.preview import Preview
from tickets.text import listed
from workspaces import limits, nodes, tending
from workspaces.errors import Refused


def write(publication: Publication, preview: Preview) -> None:
    """Store the list as banto's own revision, and commit it if the plan is still final."""
    plan, by, entries = publication.plan, publication.confirmed_by, {}
    for row in preview.all_rows:
        if row.ticket.is_published:
            title = row.ticket.sent.get("title", "") + " (the whole plan)" * row.ticket.is_parent
            title += " (no longer in the plan)" * row.is_dropped
            is_gone = row.is_dropped and not row.is_open
            entries[row.ticket.url] = (
                "" if is_gone else listed.entry(row.ticket.reference, row.ticket.url, title)
            )
        if row.ticket.card and row.ticket.known_issue:  # It may have been listed as a card.
            entries[nodes.public_url(row.ticket.card.get_absolute_url())] = ""
    content = listed.with_entries(plan.head.content, entries)
    if not entries or content == plan.head.content or len(content.encode()) > limits.PLAN.size:
        return
    revisions.add(
        plan, content, source=Revision.Source.BANTO, note="Listed the issues.", keep_status=True
    )
    if not plan.is_final:
        tending.request(plan.task)
        return
    plans.commit_latest(plan, by=by, subject="List the plan's issues")
    if publication.push and not publication.warning:
        with suppress(Refused):  # The task is done, or this person has left.
            tending.request_push(plan.task, by=by)
