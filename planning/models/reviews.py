from django.db import models

from planning.models.plans import Plan, Revision
from planning.text.anchors import Span
from workspaces.models import Message, Question, Turn, User
from workspaces.models.base import SharedRow


class Feedback(SharedRow):
    """Comments that go to the agent together. Its text is written when a turn takes it."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="feedback")
    sent_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    message = models.OneToOneField(
        Message, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    is_taken_away = models.BooleanField(default=False, help_text="By a person's own Claude Code.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "feedback"

    def __str__(self) -> str:
        return f"Feedback {self.pk}"

    @property
    def state(self) -> str:
        """queued, then delivered while the agent works on it, then answered or stopped."""
        message = self.message
        if self.is_taken_away:
            return "delivered"
        if message is None or message.delivered_at is None:
            return "queued"
        session = message.session
        if message.turn and message.turn.stop_requested:
            return "stopped"
        if session.is_resting:
            return "answered"
        # A question or a failure only interrupts the work. A later prompt means that it is over.
        later = session.messages.filter(
            delivered_at__gt=message.delivered_at, turn__gt=message.turn_id
        )
        # A terminal has one long turn, in which it offers the plan again.
        offered = session.questions.filter(
            tool=Question.LEAVING_PLAN_MODE, message__created_at__gt=message.delivered_at
        )
        return "answered" if later.exists() or offered.exists() else "delivered"


class Review(SharedRow):
    """One person's verdict on a revision."""

    class Verdict(models.TextChoices):
        APPROVE = "approve", "Approved"
        REQUEST_CHANGES = "request_changes", "Changes requested"
        COMMENT = "comment", "Commented"

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="reviews")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=20, choices=Verdict)
    body = models.TextField(blank=True)
    is_held = models.BooleanField(default=False, help_text="It waits for the plan's owner.")
    feedback = models.ForeignKey(
        Feedback, models.SET_NULL, null=True, blank=True, related_name="reviews"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.author}: {self.verdict}"


class ReviewRequest(models.Model):
    plan = models.ForeignKey(Plan, models.CASCADE, related_name="review_requests")
    reviewer = models.ForeignKey(User, models.CASCADE, related_name="review_requests")
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    requested_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["plan", "reviewer"], name="one_request")]

    def __str__(self) -> str:
        return f"{self.reviewer} to review {self.plan}"


class Thread(SharedRow):
    """Comments on some lines of a plan, or on all of it when it has no lines."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="threads")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    is_pending = models.BooleanField(default=True, help_text="Private until it is submitted.")
    resolved_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    # Where it was written.
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    first_line = models.PositiveIntegerField(null=True, blank=True)
    last_line = models.PositiveIntegerField(null=True, blank=True)
    quote = models.TextField(blank=True)

    # Where those lines are in the latest revision or, when it is outdated, what replaced them.
    start_line = models.PositiveIntegerField(null=True, blank=True)
    end_line = models.PositiveIntegerField(null=True, blank=True)
    is_outdated = models.BooleanField(default=False)

    # What a person last commented on, against which the agent's next reply is measured.
    seen_revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    seen_text = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.original_span or "The whole plan")

    @property
    def span(self) -> Span | None:
        return _span(self.start_line, self.end_line)

    @property
    def original_span(self) -> Span | None:
        return _span(self.first_line, self.last_line)

    @property
    def is_resolved(self) -> bool:
        return self.resolved_by_id is not None


class Comment(SharedRow):
    """A person's comment, or the agent's reply when it has no author."""

    class Outcome(models.TextChoices):
        CHANGED = "changed"
        DECLINED = "declined"
        NEEDS_DECISION = "needs_decision", "Needs a decision"

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    body = models.TextField(blank=True)
    # Empty text suggests deleting the lines, so "no suggestion" has to be null.
    suggestion = models.TextField(null=True, blank=True)  # noqa: DJ001
    applied_in = models.ForeignKey(
        Revision, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    review = models.ForeignKey(
        Review, models.SET_NULL, null=True, blank=True, related_name="comments"
    )
    feedback = models.ForeignKey(
        Feedback, models.SET_NULL, null=True, blank=True, related_name="comments"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    edited_at = models.DateTimeField(null=True, blank=True)

    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.body[:60]


class Proof(SharedRow):
    """What really became of a thread's lines. It follows the plan until its reply's turn ends."""

    reply = models.OneToOneField(Comment, models.CASCADE, related_name="proof")
    before = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    after = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    old_text = models.TextField(blank=True)
    new_text = models.TextField(blank=True)
    is_changed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "Changed" if self.is_changed else "The same"


class Draft(models.Model):
    """A comment form that someone has open, and what they have typed in it so far."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="drafts")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.SlugField(max_length=40, help_text="Made up by the browser.")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    first_line = models.PositiveIntegerField(null=True, blank=True)
    last_line = models.PositiveIntegerField(null=True, blank=True)
    body = models.TextField(blank=True)
    suggestion = models.TextField(null=True, blank=True)  # noqa: DJ001

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["plan", "author", "key"], name="one_draft")]

    def __str__(self) -> str:
        return self.body[:60]

    @property
    def original_span(self) -> Span | None:
        return _span(self.first_line, self.last_line)


def _span(start: int | None, end: int | None) -> Span | None:
    return None if start is None or end is None else Span(start, end)
