"""Threads as one person sees them, in a number of queries that does not grow with them."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Prefetch, QuerySet

from planning.models import Comment, Draft, Feedback, Plan, Proof, Thread
from planning.review import threads, tracking
from planning.text import diffs
from workspaces import markdown, prepared
from workspaces.models import User

MOST_PROOF_ROWS = 40


@dataclass
class ShownComment:
    comment: Comment
    thread: Thread

    @cached_property
    def proof(self) -> Proof | None:
        return None if self.comment.author_id else self.comment.proof

    @property
    def says_changed_but_is_not(self) -> bool:
        comment, turn = self.comment, self.comment.turn
        is_settled = turn is None or turn.ended_at is not None
        claimed = comment.outcome == Comment.Outcome.CHANGED
        return bool(claimed and is_settled and self.proof and not self.proof.is_changed)

    @cached_property
    def change(self) -> list[diffs.Row]:
        """The agent's real change to the lines, or a person's suggested one."""
        if self.proof:
            return _compare(self.proof.old_text, self.proof.new_text)
        suggestion = self.comment.suggestion
        return [] if suggestion is None else _compare(self.thread.quote, suggestion)


@dataclass
class ShownThread:
    """`delivery` is the state of the feedback that its last human comment went in, or "held"."""

    thread: Thread
    comments: list[ShownComment]
    delivery: str | None

    @property
    def is_unanswered(self) -> bool:
        awaits_agent = self.comments[-1].comment.author_id is not None
        is_over = self.delivery in ("answered", "stopped")
        return is_over and awaits_agent and not self.thread.is_resolved

    @property
    def is_flagged(self) -> bool:
        return not self.thread.is_resolved and self.comments[-1].says_changed_but_is_not

    @property
    def shows_quote(self) -> bool:
        """An outdated thread keeps its original lines in sight, once."""
        return self.thread.is_outdated and not any(shown.change for shown in self.comments)


@dataclass
class ShownDraft:
    draft: Draft
    place: tracking.Place | None

    @property
    def quote(self) -> str:
        span = self.draft.original_span
        return span.text(markdown.lines_of(self.draft.revision.content)) if span else ""


def threads_for(user: User, plan: Plan, *, only: Thread | None = None) -> list[ShownThread]:
    if not _has_threads(plan):  # A draft's page is fetched often, and what follows is dear.
        return []
    revisions = ("applied_in", "proof__before", "proof__after")
    comments = Comment.objects.select_related("author", "review", "turn", *revisions)
    comments = comments.defer(*(f"{name}__content" for name in revisions))
    found = threads.visible_to(user, plan).select_related("resolved_by", "revision")
    found = found.defer("revision__content").prefetch_related(Prefetch("comments", comments))
    states = feedback_states(plan)
    return [_show(thread, states) for thread in (found.filter(pk=only.pk) if only else found)]


def unanswered_ids(user: User, plan: Plan) -> list[int]:
    return [shown.thread.pk for shown in threads_for(user, plan) if shown.is_unanswered]


def feedback_states(plan: Plan) -> dict[int, str]:
    """Only the newest deliveries can still be open, so older ones need no query."""
    states: dict[int, str] = {}
    is_over = False
    everything = Feedback.objects.filter(plan=plan).select_related(
        "message__session", "message__turn"
    )
    for feedback in everything.defer("message__text").reverse():
        state = "answered" if is_over else feedback.state
        is_over = is_over or state != "queued"
        # The agent in a terminal has no tool to reply with, so it leaves nothing unanswered.
        in_terminal = feedback.message and feedback.message.session.is_terminal
        states[feedback.pk] = (
            "delivered" if (in_terminal and is_over) or feedback.is_taken_away else state
        )
    return states


def drafts_for(user: User, plan: Plan) -> list[ShownDraft]:
    shown = []
    for draft in _drafts(plan, user):
        span = draft.original_span
        place = tracking.place_in(plan.head, span, draft.revision) if span else None
        shown.append(ShownDraft(draft, place))
    return shown


@prepared.exists
def _has_threads(plan: Plan) -> QuerySet[Thread]:
    return plan.threads.all()


@prepared.rows
def _drafts(plan: Plan, user: User) -> QuerySet[Draft]:
    return plan.drafts.filter(author=user).select_related("revision")


def _show(thread: Thread, states: dict[int, str]) -> ShownThread:
    comments = list(thread.comments.all())
    last = [comment for comment in comments if comment.author_id][-1]
    delivery = states.get(last.feedback_id or 0)
    if delivery is None and last.review and last.review.is_held:
        delivery = "held"
    return ShownThread(thread, [ShownComment(comment, thread) for comment in comments], delivery)


def _compare(old: str, new: str) -> list[diffs.Row]:
    rows = diffs.compare(old.split("\n") if old else [], new.split("\n") if new else [])
    if len(rows) > MOST_PROOF_ROWS:
        more = f"{len(rows) - MOST_PROOF_ROWS:,} more lines"
        rows[MOST_PROOF_ROWS:] = [diffs.Row("skipped", [(more, False)])]
    return rows
