"""The text of an issue. It must make sense to someone who has not read the plan."""

import re

from planning.models import Revision
from planning.text import document, outline
from tickets import proposals
from tickets.listed import link_text
from tickets.models import Ticket
from workspaces import markdown, nodes

LONGEST_BODY = 65_536  # GitHub's limit
LONGEST_CONTEXT = 4000
CUT = "*This is cut short. The plan has the rest.*"
OVERVIEW = re.compile(r"overview|goal|summary|context|background", re.IGNORECASE)


def body_of(ticket: Ticket, revision: Revision) -> str:
    ending = f"---\n\n{_origin(ticket, revision)}\n\n{ticket.marker}\n"
    context = "\n\n".join(filter(None, [_mentions(ticket, revision), _context(ticket, revision)]))
    room = LONGEST_BODY - len(ending) - len(context) - 4
    return "\n\n".join(filter(None, [_fit(work_of(ticket, revision), room), context, ending]))


def shown_body(ticket: Ticket) -> str:
    """What was sent or, until then, what would be."""
    return (
        ticket.sent_body if ticket.is_published else body_of(ticket, proposals.basis(ticket.plan))
    )


def work_of(ticket: Ticket, revision: Revision) -> str:
    section = proposals.section_of(ticket, revision)
    quoted = section.text(revision.content) if section else ""
    return "\n\n".join(filter(None, [ticket.description.strip(), quoted]))


def _mentions(ticket: Ticket, revision: Revision) -> str:
    """What "Phase 1" means, for a reader who has only this issue."""
    work, lines = work_of(ticket, revision), []
    for other in ticket.plan.tickets.exclude(section=ticket.section):
        label = outline.split_heading(other.section)[0]
        if label[:1].isalpha() and re.search(rf"\b{re.escape(label)}\b(?![.-]\d)", work):
            issue = f" (#{other.number})" if other.is_published and other.repository else ""
            lines.append(f"- {label}: {link_text(other.title)}{issue}")
    return "\n".join(["Mentioned above:", "", *lines[:20]]) if lines else ""


def _context(ticket: Ticket, revision: Revision) -> str:
    """The plan's overview, or else whatever stands between its title and its first section."""
    content, own = revision.content, proposals.section_of(ticket, revision)
    headings = document.sections(content)
    overview = next((s for s in headings if s.level > 1 and OVERVIEW.match(s.title)), None)
    lines = markdown.lines_of(content)
    if overview and own and (overview == own or overview.contains(own)):
        lines = []
    elif overview:
        lines = lines[overview.start : overview.end]
    else:
        has_opening = len(headings) > 1 and headings[0].level == 1
        lines = lines[headings[0].start : headings[1].start - 1] if has_opening else []
    text = "\n".join(lines).strip()
    return f"## Context\n\n{_fit(text, LONGEST_CONTEXT)}" if text else ""


def _origin(ticket: Ticket, revision: Revision) -> str:
    plan, section = ticket.plan, proposals.section_of(ticket, revision)
    url = nodes.public_url(revision.get_absolute_url())
    if section:
        url += f"?view=rendered#{section.anchor}"
    origin = f"From the plan [{link_text(plan.title)}]({url}), revision {revision.number}"
    if plan.in_worktree and plan.path:
        origin += f": `{plan.path}` on branch `{plan.task.workspace.branch}`"
    return f"{origin}."


def _fit(text: str, room: int) -> str:
    """Cut between blocks, so that no code fence is left open."""
    if len(text) <= room:
        return text
    kept = text[: room - len(CUT) - 2]
    starts = [token.map[0] for token in markdown.blocks(kept) if token.map and token.level <= 1]
    whole_lines = markdown.lines_of(kept)[: max(starts, default=0)]
    return "\n".join([*whole_lines, "", CUT]).lstrip()
