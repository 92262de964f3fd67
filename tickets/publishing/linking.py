"""Sub-issue and blocked-by links in the tracker."""

from tickets.preview import Row
from tickets.publishing.run import Run
from tickets.trackers.base import Link


def link(row: Row, run: Run) -> None:
    ticket, wanted = row.ticket, row.wanted_links
    issue = ticket.known_issue
    if issue is None:
        return
    for name in [name for name in ticket.links if name not in wanted]:
        other = run.preview.by_id.get(int(name.partition(":")[2]))
        if ticket.links[name] and other and (blocker := other.ticket.known_issue):
            run.tracker(issue).unblock(issue.ref, blocker.ref)
        ticket.update(links={key: made for key, made in ticket.links.items() if key != name})
    for name, other in wanted.items():
        if name not in ticket.links and (related := other.ticket.known_issue):
            run.go_on()
            kind: Link = "parent" if other.ticket.is_parent else "blocker"
            made = run.tracker(issue).link(kind, issue.ref, related.ref)
            ticket.update(links=ticket.links | {name: made})
