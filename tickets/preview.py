"""What publishing would do to each of a plan's tickets. Nothing here writes anything."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from planning.models import Plan, PlanCommit, Revision
from planning.review import signoff
from planning.text.document import Section
from planning.text.labels import split_heading
from tickets import anchoring
from tickets.models import Publication, Ticket
from tickets.text import excerpts
from tickets.text.substance import NAMES, WRITTEN, Substance, differences
from tickets.trackers import choice

Action = Literal["create", "update", "unchanged", "dropped"]


class Preview:
    def __init__(self, plan: Plan, publication: Publication | None = None) -> None:
        """With a `publication`, of exactly what was confirmed."""
        self.plan, self.project = plan, plan.task.project
        self.revision = publication.revision if publication else anchoring.basis(plan)
        self.tracker = choice.kind((publication or self.project).tracker)
        self.target = publication.target if publication else choice.target_of(self.project)
        everything = [Row(self, ticket) for ticket in anchoring.load(plan)]
        self.by_id = {row.ticket.pk: row for row in everything}
        self.rows = [row for row in everything if not row.ticket.is_parent]
        self._parent = next((row for row in everything if row.ticket.is_parent), None)

    @cached_property
    def parent(self) -> "Row | None":
        """Offered where it would be an issue over several others."""
        row, members = self._parent, sum(one.belongs for one in self.rows)
        is_offered = self.tracker.keeps_issues and members > 1
        return row if row and (row.ticket.issue or is_offered) else None

    @property
    def all_rows(self) -> list["Row"]:
        return [self.parent, *self.rows] if self.parent else self.rows

    @property
    def due(self) -> list["Row"]:
        return [row for row in self.all_rows if row.is_due]

    @cached_property
    def version(self) -> str:
        """Changes whenever anything that a person confirms by publishing does."""
        tickets = [(row.ticket.pk, row.ticket.included, row.wanted) for row in self.all_rows]
        seen = [self.revision.pk, self.tracker.key, self.target, tickets]
        return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16]

    @cached_property
    def notes(self) -> list[signoff.Note]:
        return signoff.approval_notes(self.plan)

    @cached_property
    def commit(self) -> PlanCommit | None:
        return self.plan.commits.filter(revision=self.revision).last()

    @property
    def can_push(self) -> bool:
        """Whether publishing can push the plan and open a pull request for it."""
        if not (self.project.code_repository and self.commit):
            return False
        return not (self.commit.is_pushed and self.plan.task.pull_requests.exists())


@dataclass(eq=False)
class Row:
    preview: Preview
    ticket: Ticket

    @cached_property
    def revision(self) -> Revision:
        """One that was proposed from a newer draft quotes that, until the draft is final."""
        own, basis = self.ticket.revision, self.preview.revision
        return own if own.number > basis.number and self.ticket.is_only_proposed else basis

    @cached_property
    def parts(self) -> list[Section]:
        return anchoring.parts_in(self.revision, self.ticket)

    @property
    def label(self) -> str:
        return ", ".join(split_heading(part.title)[0] or part.title for part in self.parts)

    @property
    def is_dropped(self) -> bool:
        return bool(self.ticket.lines) and not self.parts

    @property
    def belongs(self) -> bool:
        """Whether it is, or is about to be, one of the plan's issues."""
        return not self.is_dropped and (self.ticket.included or self.ticket.is_published)

    @property
    def blockers(self) -> list["Row"]:
        rows = (self.preview.by_id[one.pk] for one in self.ticket.blockers.all())
        return [row for row in rows if row.belongs]

    @property
    def exists(self) -> bool:
        """An open card from before the project had a tracker still lacks its issue."""
        ticket = self.ticket
        if ticket.issue:
            return bool(ticket.issue.number)
        return bool(
            ticket.card and (ticket.card.is_closed or not self.preview.tracker.keeps_issues)
        )

    @cached_property
    def wanted(self) -> Substance:
        return self.substance(has_number=lambda row: row.exists or row.ticket.included)

    def substance(
        self, *, has_number: Callable[["Row"], bool] = lambda row: row.exists
    ) -> Substance:
        """All that an issue says, less what changes with every revision, such as its link."""
        ticket = self.ticket
        members = [row for row in self.preview.rows if row.belongs] if ticket.is_parent else []
        return {
            "title": ticket.title,
            **self.texts,
            "labels": sorted(ticket.labels),
            "assignees": sorted(ticket.assignees),
            "milestone": ticket.milestone,
            "blockers": sorted([row.ticket.pk, has_number(row)] for row in self.blockers),
            "members": sorted([row.ticket.pk, has_number(row)] for row in members),
        }

    @cached_property
    def texts(self) -> dict[str, str]:
        plan, parts = excerpts.of(self.revision.content), self.parts
        work = "\n\n".join(filter(None, [self.ticket.description.strip(), plan.work(parts)]))
        notes = [
            f"**{one.author}**\n\n{one.text}" for one in self.preview.notes if self._concerns(one)
        ]
        return {
            "work": work,
            "criteria": plan.criteria(parts),
            "context": "" if plan.overview in work else plan.overview,
            "decisions": plan.decisions(parts),
            "notes": "\n\n".join(dict.fromkeys(notes)),
        }

    def _concerns(self, note: signoff.Note) -> bool:
        plan = excerpts.of(self.revision.content)
        holders = plan.holders_of(note.quote)
        if holders:
            return any(excerpts.overlaps(one, part) for one in holders for part in self.parts)
        return plan.bears_on(note.text, self.parts)

    @property
    def changes(self) -> list[str]:
        """The keys of the substance that differ from what was published."""
        return differences(self.ticket.sent, self.wanted) if self.exists else []

    @property
    def lacks_only_numbers(self) -> bool:
        """Its text names a ticket that had no issue yet when it was written."""
        sent = self.ticket.sent
        return self.exists and all(
            key in ("blockers", "members")
            and dict(sent[key]).keys() == dict(self.wanted[key]).keys()
            for key in self.changes
        )

    @property
    def changed(self) -> list[str]:
        return [NAMES[key] for key in self.changes] or ["links"] * self.lacks_links

    @property
    def wanted_links(self) -> dict[str, "Row"]:
        """Keyed as in `Ticket.links`."""
        parent = self.preview.parent
        related = {f"blocker:{row.ticket.pk}": row for row in self.blockers}
        if parent and parent is not self:
            related[f"parent:{parent.ticket.pk}"] = parent
        own = self.ticket.known_issue
        return {
            name: row
            for name, row in related.items()
            if own and (other := row.ticket.known_issue) and other.tracker == own.tracker
        }

    @property
    def lacks_links(self) -> bool:
        return set(self.wanted_links) != set(self.ticket.links)

    @property
    def action(self) -> Action:
        if self.is_dropped:
            return "dropped"
        return "create" if not self.exists else "update" if self.changed else "unchanged"

    @property
    def has_conflict(self) -> bool:
        issue = self.ticket.known_issue
        would_overwrite = not self.is_dropped and WRITTEN & set(self.changes)
        return bool(issue and would_overwrite and issue.is_edited)

    @property
    def is_unsettled(self) -> bool:
        """It was sent, and whether it arrived is not known."""
        return self.ticket.state == Ticket.State.UNKNOWN

    @property
    def is_due(self) -> bool:
        is_wanted = self.ticket.included and self.action in ("create", "update")
        return self.is_unsettled or (is_wanted and not self.has_conflict)

    @property
    def is_open(self) -> bool:
        issue, card = self.ticket.known_issue, self.ticket.card
        return issue.is_open if issue else bool(card and not card.is_closed)

    @property
    def has_text_links(self) -> bool:
        return False in self.ticket.links.values()
