"""The review side of the plan's pane: the notes beside its lines, and the bar below it."""

from dataclasses import dataclass
from functools import cached_property

from planning import plan_checks
from planning.models import Plan, Review
from planning.review import feedback, reading, signoff
from planning.text.checks import Finding
from workspaces.models import Session, User


@dataclass
class Reviewing:
    user: User
    plan: Plan

    @cached_property
    def threads(self) -> list[reading.ShownThread]:
        return reading.threads_for(self.user, self.plan)

    @cached_property
    def drafts(self) -> list[reading.ShownDraft]:
        return reading.drafts_for(self.user, self.plan)

    @cached_property
    def warnings(self) -> list[Finding]:
        return plan_checks.warnings(self.plan)

    @cached_property
    def notes(self) -> list[Review]:
        """Each reviewer's latest note."""
        written = self.plan.reviews.exclude(body="").select_related("author")
        return list({review.author_id: review for review in written}.values())

    @cached_property
    def counts(self) -> dict[str, int]:
        unresolved = [shown for shown in self.threads if not shown.thread.is_resolved]
        return {
            "pending": sum(shown.thread.is_pending for shown in unresolved),
            "open": sum(not shown.thread.is_pending for shown in unresolved),
            "outdated": sum(shown.thread.is_outdated for shown in unresolved),
            "unanswered": sum(shown.is_unanswered for shown in unresolved),
            "flagged": sum(shown.is_flagged or shown.is_unanswered for shown in unresolved),
        }

    @cached_property
    def session(self) -> Session | None:
        return feedback.session_for(self.plan)

    @cached_property
    def delivery(self) -> str | None:
        last = self.plan.feedback.last()
        return last.state if last and not self.plan.is_final else None

    @cached_property
    def is_holding(self) -> bool:
        return self.plan.review_requests.exists()

    @cached_property
    def unsent(self) -> int:
        """Threads and notes that could go to the agent. With no agent about, only held ones."""
        comments = feedback.unsent_comments(self.plan).exclude(
            review__verdict=Review.Verdict.APPROVE
        )
        if self.session is None:
            comments = comments.filter(review__is_held=True)
        threads = comments.order_by().values("thread").distinct().count()
        return 0 if self.plan.is_final else threads + feedback.held_notes(self.plan).count()

    @property
    def may_send(self) -> bool:
        return feedback.may_send(self.user, self.plan)

    @property
    def has_approved(self) -> bool:
        return self.user in signoff.approvers(self.plan)
