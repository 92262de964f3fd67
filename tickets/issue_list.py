"""The section of a plan that lists its issues."""

import re

from planning import plans, revisions
from planning.models import Revision
from tickets.bodies import link_text
from tickets.models import Publication, Ticket
from workspaces import limits, tending

START, END = "<!-- banto:issues -->", "<!-- /banto:issues -->"
SECTION = re.compile(rf"^{START}\n(?:(?!{START}).*\n)*?{END}$", re.MULTILINE)


def with_list(content: str, entries: list[str]) -> str:
    """`content` with the list added at the end or brought up to date. No other byte changes."""
    section = "\n".join([START, "## Issues", "", *entries, "", END])
    if earlier := list(SECTION.finditer(content)):
        return content[: earlier[-1].start()] + section + content[earlier[-1].end() :]
    gap = "\n" if content.endswith("\n") else "\n\n"
    return f"{content}{gap}{section}\n"


def write(publication: Publication) -> None:
    """Store the list as banto's own revision, and commit it if the plan is still final."""
    plan = publication.plan
    plan.lock()
    published = plan.tickets.filter(state=Ticket.State.PUBLISHED).select_related("card__project")
    entries = [f"- [{one.reference}]({one.url}) {link_text(one.title)}" for one in published]
    content = with_list(plan.head.content, entries)
    if not entries or content == plan.head.content or len(content.encode()) > limits.PLAN.size:
        return
    revisions.add(
        plan, content, source=Revision.Source.BANTO, note="Listed the issues.", keep_status=True
    )
    if plan.is_final:
        plans.commit_latest(plan, by=publication.confirmed_by, subject="List the plan's issues")
    else:
        tending.request(plan.task)
