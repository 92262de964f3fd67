"""The list of issues in a plan's text: writing it, and reading it back."""

import re
from collections.abc import Mapping

from planning.text import outline
from tickets.models import Ticket

START, END = "<!-- banto:issues -->", "<!-- /banto:issues -->"
BLOCK = re.compile(rf"^{START}\n((?:(?!{START}).*\n)*?){END}$", re.MULTILINE)
ENTRY = re.compile(
    r"^- \[(?:#|\w+-)(?P<number>\d{1,9})\]\((?P<url>https?://\S+)\) (?P<title>.*)$", re.M
)


def link_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>]", r"\\\g<0>", text)


def entry(ticket: Ticket) -> str:
    return f"- [{ticket.reference}]({ticket.url}) {link_text(ticket.title)}"


def with_entries(content: str, entries: Mapping[str, str]) -> str:
    """`content` with these entries, by URL, added to its list. No other byte changes."""
    block = _block(content)
    if block is None:
        gap = "\n" if content.endswith("\n") else "\n\n"
        return "\n".join([f"{content}{gap}## Issues", "", START, *entries.values(), END, ""])
    known = {match["url"] for match in ENTRY.finditer(block[1])}
    added = "".join(f"{line}\n" for url, line in entries.items() if url not in known)
    return content[: block.end(1)] + added + content[block.end(1) :]


def adopt(ticket: Ticket, content: str) -> None:
    """Make a proposed ticket the issue that the plan lists for it, if another task published it."""
    block = _block(content)
    for match in ENTRY.finditer(block[1] if block else ""):
        earlier = Ticket.objects.filter(
            url=match["url"], plan__task__project=ticket.plan.task.project
        )
        if earlier.filter(plan=ticket.plan).exists():
            continue
        names = {
            match["title"],
            *(link_text(outline.split_heading(one.section)[1]) for one in earlier),
        }
        if names & {
            link_text(ticket.title),
            link_text(outline.split_heading(ticket.section)[1]),
        } - {""}:
            ticket.state, ticket.url = Ticket.State.PUBLISHED, match["url"]
            ticket.number = int(match["number"])
            return


def _block(content: str) -> re.Match[str] | None:
    return next(reversed(list(BLOCK.finditer(content))), None)
