"""What a terminal's agent is doing, as its hooks tell it, and the messages that wait for it.

No message is ever typed. The terminal is given one harmless line that points to them, and the hook
for that prompt hands over their text. So nothing in them can act as a key, a file or a command.
"""

import re

from django.db import transaction
from django.utils import timezone

from workspaces import inbox
from workspaces.agent import questions, sessions
from workspaces.models import Message, Notification, Session, Turn

Status = Session.Status


def pointer_to(messages: list[Message]) -> str:
    first = messages[0]
    about = "a review of the plan" if "review" in first.details else f"“{first.text[:160]}”"
    words = f"{first.author} sent {about}{' and more' if messages[1:] else ''}"
    plain = re.sub(r"[^\w .,:;()“”'’、。-]+", " ", words)
    return f"[banto] {plain}. The full text comes with this message."


@transaction.atomic
def set_status(turn: Turn, status: Session.Status, *, only_from: str | None = None) -> None:
    """Anything but waiting means that an open request was answered in the terminal itself."""
    session = turn.session
    sessions.lock(session)
    if session.is_archived or only_from not in (None, session.status):
        return
    if status != Status.WAITING:
        questions.let_go(session, keep=False)
    if status != session.status:
        sessions.set_status(session, status)


def take_messages(turn: Turn, messages: list[Message]) -> str:
    turn.session.messages.filter(pk__in=[one.pk for one in messages]).update(
        turn=turn, delivered_at=timezone.now()
    )
    sessions.announce(turn.session)
    return "\n\n".join(
        one.text if "review" in one.details else f"{one.author} writes:\n\n{one.text}"
        for one in messages
    )


def came_to_rest(turn: Turn, said: str) -> None:
    set_status(turn, Status.IDLE)
    turn.update(resting_since=timezone.now())
    _tell(turn, inbox.Kind.FINISHED, "The agent has finished its turn", said)


def asks_in_the_terminal(turn: Turn, tool: str) -> None:
    set_status(turn, Status.WAITING)
    _tell(turn, inbox.Kind.QUESTION, "The agent is waiting in its terminal", tool)


def _tell(turn: Turn, kind: Notification.Kind, title: str, excerpt: str) -> None:
    session = turn.session
    url, subject = session.get_absolute_url(), f"turn:{session.task_id}"
    inbox.notify(
        session.task, [session.driver], kind, title, excerpt=excerpt, url=url, subject=subject
    )
