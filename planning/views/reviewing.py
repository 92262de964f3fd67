"""The review side of the plan's pane: the notes beside its lines, and the bar below it."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from planning import plan_checks
from planning.models import Feedback, Plan, Review
from planning.review import feedback, reading, signoff
from planning.text import document
from planning.text.checks import Finding
from workspaces import access, prepared, tasks
from workspaces.models import Session, Task, User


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
    def reviews(self) -> list[Review]:
        return _reviews(self.plan)

    @cached_property
    def notes(self) -> list[Review]:
        """Each reviewer's latest note."""
        return list({review.author_id: review for review in self.reviews if review.body}.values())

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
    def has_ended(self) -> bool:
        """Whether the session that ran commands for this plan has gone, mid-review or not."""
        last = self.plan.commanding_session
        if last is None or last.is_archived:
            return last is not None
        return (
            last.is_terminal and not last.is_busy and not last.turns.filter(ended_at=None).exists()
        )

    @cached_property
    def is_awaited(self) -> bool:
        """Whether Claude Code has asked to leave plan mode, and waits for the review."""
        if self.plan.is_from_elsewhere and self.plan.conversation.is_waiting:
            return True
        return bool(self.session and self.session.pending and self.session.pending.kind == "plan")

    @cached_property
    def may_start(self) -> bool:
        plan, task = self.plan, self.plan.task
        if not access.is_trusted(self.user, task.project):
            return False
        is_planning = plan.is_current and not task.is_closed and not _has_children(task)
        is_carried_out = any(
            one.runs_commands and not one.is_archived for one in tasks.sessions_of(task)
        )
        is_out_of_my_hands = self.obstacles and (plan.owner_id == self.user.pk or self.has_approved)
        return is_planning and not is_carried_out and not is_out_of_my_hands

    @cached_property
    def obstacles(self) -> list[str]:
        return signoff.still_needed(self.plan)

    @cached_property
    def checklist(self) -> tuple[int, int]:
        return (
            document.checklist(self.plan.head.content)
            if not self.plan.is_for_the_repository
            else (0, 0)
        )

    @cached_property
    def delivery(self) -> str | None:
        last = _last_feedback(self.plan)
        return last.state if last and not self.plan.is_final else None

    @cached_property
    def is_holding(self) -> bool:
        return feedback.is_guarded(self.plan)

    @cached_property
    def unsent(self) -> int:
        """Threads and notes that could go to the agent. With no agent about, only held ones."""
        if self.plan.is_final or not (self.reviews or self.threads):
            return 0
        comments = feedback.unsent_comments(self.plan).exclude(
            review__verdict=Review.Verdict.APPROVE
        )
        if self.session is None:
            comments = comments.filter(review__is_held=True)
        threads = comments.order_by().values("thread").distinct().count()
        return threads + feedback.held_notes(self.plan).count()

    @property
    def may_send(self) -> bool:
        return feedback.may_send(self.user, self.plan)

    @cached_property
    def has_approved(self) -> bool:
        return bool(self.reviews) and self.user in signoff.approvers(self.plan)

    @property
    def is_approval_next(self) -> bool:
        """Not where the header offers Finalize, which counts as an approval."""
        plan = self.plan
        if self.has_approved or plan.is_final:
            return False
        if self.is_awaited or plan.commanding_session or plan.status == Plan.Status.REVIEW:
            return True
        may_finalize = access.is_developer(self.user, plan.task.project)
        return not may_finalize or bool(self.obstacles)


@prepared.rows
def _reviews(plan: Plan) -> QuerySet[Review]:
    return plan.reviews.select_related("author")


@prepared.first
def _last_feedback(plan: Plan) -> QuerySet[Feedback]:
    return plan.feedback.reverse()


@prepared.exists
def _has_children(task: Task) -> QuerySet[Task]:
    return task.children.all()
