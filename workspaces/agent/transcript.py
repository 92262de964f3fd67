"""A stretch of a session's chat, arranged for display."""

from dataclasses import dataclass, field
from itertools import groupby

from django.db.models import Q, QuerySet, prefetch_related_objects

from workspaces import prepared
from workspaces.models import Message, Session, Turn

PAGE = 15  # turns
# Fewer turns, if they hold more than this. A turn is never split.
PAGE_OF_MESSAGES = 150
NO_END = 2**63 - 1


@dataclass
class Block:
    """One person's message, or all that the agent did between two of those."""

    turn: Turn | None
    messages: list[Message]

    @property
    def first(self) -> Message:
        return self.messages[0]

    @property
    def runs(self) -> list[tuple[str, list[Message]]]:
        """Neighbours of one role together, so that tool calls make one list."""
        return [(role, list(run)) for role, run in groupby(self.messages, lambda m: m.role)]


@dataclass
class Transcript:
    """`settled` will not change again, so a live page fetches only from `live_from` on."""

    session: Session
    start: int
    settled: list[Block] = field(default_factory=list)
    live: list[Block] = field(default_factory=list)
    queued: list[Block] = field(default_factory=list)
    live_from: int = 0
    running: Turn | None = None
    has_earlier: bool = False
    is_held: bool = False


def load(session: Session, *, start: int | None = None, before: int | None = None) -> Transcript:
    """The turns from `start` on, or the page of turns that ends at `before` or at the present."""
    shown = _last_page(session, before or NO_END) if start is None else _turns_from(session, start)
    transcript = Transcript(session, start=shown[0].pk if start is None and shown else start or 0)
    transcript.has_earlier = start is None and bool(_turns_before(session, transcript.start))

    by_turn: dict[int | None, list[Message]] = {}
    for message in _messages(session, shown):
        by_turn.setdefault(message.turn_id, []).append(message)
    for turn in shown:
        is_live = before is None and turn is shown[-1]
        blocks = transcript.live if is_live else transcript.settled
        blocks += _blocks(turn, by_turn.get(turn.pk, []))
    if before is None:
        transcript.queued = _blocks(None, by_turn.get(None, []))
        transcript.live_from = shown[-1].pk if shown else transcript.start
        transcript.running = next((turn for turn in shown if turn.ended_at is None), None)
        transcript.is_held = session.status == Session.Status.IDLE and (
            _has_undelivered(session) or session.undelivered_answer is not None
        )
    return transcript


@prepared.exists
def _has_undelivered(session: Session) -> QuerySet[Message]:
    return session.undelivered


@prepared.rows
def _turns_from(session: Session, start: int) -> QuerySet[Turn]:
    return session.turns.filter(pk__gte=start)


@prepared.rows
def _turns_before(session: Session, end: int) -> QuerySet[Turn]:
    return session.turns.filter(pk__lt=end).order_by("-pk")[:PAGE]


def _last_page(session: Session, end: int) -> list[Turn]:
    newest = _turns_before(session, end)
    if len(newest) > 1:
        rows = Message.objects.filter(turn__in=newest).order_by("-turn")
        for too_far in rows.values_list("turn", flat=True)[PAGE_OF_MESSAGES : PAGE_OF_MESSAGES + 1]:
            newest = [turn for turn in newest if turn.pk > too_far] or newest[:1]
    return newest[::-1]


@prepared.rows
def _in_turns_or_waiting(session: Session, turn_ids: list[int]) -> QuerySet[Message]:
    return Message.objects.filter(Q(turn__in=turn_ids) | Q(session=session, turn=None)).order_by()


def _messages(session: Session, turns: list[Turn]) -> list[Message]:
    rows = _in_turns_or_waiting(session, [turn.pk for turn in turns])
    # Sorted here: the database would walk the whole table to save itself the sorting.
    messages = sorted(rows, key=lambda message: message.pk)
    # Few have either, and a join would widen every row.
    prefetch_related_objects([one for one in messages if one.author_id], "author")
    asking = [one for one in messages if one.role == Message.Role.QUESTION]
    prefetch_related_objects(asking, "question__answered_by")
    return messages


def _blocks(turn: Turn | None, messages: list[Message]) -> list[Block]:
    blocks: list[Block] = []
    for message in messages:
        if not blocks or Message.Role.USER in (message.role, blocks[-1].first.role):
            blocks.append(Block(turn, []))
        blocks[-1].messages.append(message)
    return blocks
