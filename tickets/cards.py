"""The cards that stand for tickets on the board."""

from django.db import transaction

from tickets import bodies
from tickets.preview import Preview, Row
from tickets.trackers.base import Rejected
from workspaces import access, activity, events, limits, tasks
from workspaces.models import Session, Task, User


def place(row: Row, *, by: User) -> Task:
    """Make the ticket's card, or bring it up to date. The parent's is the planning card."""
    ticket, planning_card = row.ticket, row.preview.plan.task
    if ticket.is_parent:
        return planning_card
    text = bodies.card_text(row.texts)
    if ticket.card is None:
        card = tasks.add_card(
            planning_card.project,
            by=by,
            title=ticket.title,
            description=text,
            status=Task.Status.READY,
            parent=planning_card,
            labels=ticket.labels,
        )
        ticket.update(card=card)
    else:
        card = ticket.card
        _revise(card, row, text, by=by)
    on_project = access.people_in(card.project).filter(username__in=ticket.assignees)
    if card.assignee is None and (person := on_project.first()):
        tasks.assign(card, person, by=by)
    return card


def link_blockers(preview: Preview) -> None:
    for row in preview.rows:
        if (card := row.ticket.card) and not row.is_dropped:
            published = (preview.by_id.get(pk) for pk, _ in row.ticket.sent.get("blockers", ()))
            wanted = {one.ticket.card_id for one in published if one and one.ticket.card_id}
            if wanted != set(card.blockers.values_list("pk", flat=True)):
                card.blockers.set(wanted)
                events.publish(card, "task.changed")


def has_agent_at_work(card: Task) -> bool:
    return card.sessions.filter(status__in=[*Session.BUSY, Session.Status.WAITING]).exists()


@transaction.atomic
def close(card: Task, *, by: User) -> None:
    card.lock()
    if has_agent_at_work(card):
        raise Rejected("An agent is working on its card. Stop it first.")
    tasks.move(card, Task.Status.DONE, by=by)


def _revise(card: Task, row: Row, text: str, *, by: User) -> None:
    """What a person has changed on the card stays as they left it."""
    sent = row.ticket.sent
    card.lock()
    was = card.title, card.description
    if card.title == sent["title"]:
        card.title = row.ticket.title
    if card.description == bodies.card_text(sent):
        card.description = text
    card.save(update_fields=["title", "description"])
    removed = {name.casefold() for name in set(sent["labels"]) - set(row.ticket.labels)}
    kept = [label.name for label in card.labels.all() if label.name.casefold() not in removed]
    added = [name for name in row.ticket.labels if name not in sent["labels"]]
    tasks.set_labels(card, [*added, *kept][: limits.MOST_LABELS])
    if was != (card.title, card.description):
        activity.record(
            card, by, "edit", f"updated it from revision {row.revision.number} of the plan"
        )
    events.publish(card, "task.changed")
