"""Where reviews stand across many tasks, for the board and the dashboard."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from planning.models import Plan, Review, ReviewRequest
from planning.review import signoff
from workspaces.models import Task, User
from workspaces.plugins import Mark, Need

YOUR_REVIEW = Mark("eye", "Your review", "is-waiting")
OPEN_THREADS = Count("threads", filter=Q(threads__is_pending=False, threads__resolved_by=None))


@dataclass(frozen=True)
class Summary:
    plan: Plan
    revision: int
    open_threads: int
    standings: list[signoff.Standing]

    @property
    def mark(self) -> Mark:
        plan, states = self.plan, [one.state for one in self.standings]
        if plan.status == Plan.Status.REVIEW:
            if Review.Verdict.REQUEST_CHANGES in states:
                return Mark("diff", "Changes requested", "is-bad")
            if needed := plan.task.project.required_approvals:
                given = sum(
                    one.state == Review.Verdict.APPROVE and one.person.pk != plan.owner_id
                    for one in self.standings
                )
                return Mark("plan", f"{given} of {needed} approvals")
        return _plain_mark(plan.status, self.revision)

    def waits_on(self, user: User) -> bool:
        return signoff.Standing(user, "requested") in self.standings


def summaries(plans: QuerySet[Plan]) -> list[Summary]:
    rows = list(
        plans.exclude(latest=None)
        .select_related("owner", "task__project")
        .defer("named_files", "file_facts", "task__description")
        .annotate(number=F("latest__number"), open_threads=OPEN_THREADS)
        .order_by("id")
    )
    standings = signoff.standings_of(rows)
    return [Summary(plan, plan.number, plan.open_threads, standings[plan.pk]) for plan in rows]


def marks(plans: QuerySet[Plan]) -> Iterator[tuple[int, Mark]]:
    """By task. Only a plan in review needs its whole summary."""
    rows = plans.exclude(latest=None).values_list("task", "status", "latest__number")
    facts = list(rows.annotate(open_threads=OPEN_THREADS))
    reviewed = {}
    if any(status == Plan.Status.REVIEW for _, status, _, _ in facts):
        found = summaries(plans.filter(status=Plan.Status.REVIEW))
        reviewed = {summary.plan.task_id: summary.mark for summary in found}
    for task_id, status, revision, open_threads in facts:
        yield task_id, reviewed.get(task_id) or _plain_mark(status, revision)
        if open_threads:
            yield task_id, Mark("comment", str(open_threads))


def _plain_mark(status: str, revision: int) -> Mark:
    label = Plan.Status(status).label
    if status in (Plan.Status.FINAL, Plan.Status.APPROVED):
        return Mark("plan", label, "is-ok")
    return Mark("plan", f"{label}, rev {revision}")


def in_review(tasks: QuerySet[Task]) -> list[Summary]:
    asked = ReviewRequest.objects.values("plan")
    return summaries(Plan.objects.filter(task__in=tasks, pk__in=asked).exclude(status="final"))


def needs(user: User, tasks: QuerySet[Task]) -> Iterator[Need]:
    asked = user.review_requests.filter(plan__task__in=tasks).exclude(plan__status="final")
    requests = {one.plan_id: one for one in asked.select_related("requested_by")}
    if not requests:
        return
    for summary in summaries(Plan.objects.filter(pk__in=requests)):
        if summary.waits_on(user):
            plan, request = summary.plan, requests[summary.plan.pk]
            yield Need(
                task=plan.task,
                kind="review",
                label="Review requested",
                icon="eye",
                title=plan.title,
                detail=f"{request.requested_by} asked you to review revision {summary.revision}",
                url=plan.get_absolute_url(),
                since=request.requested_at,
                template="planning/review/_in_place.html",
                subject=plan,
                card_state=YOUR_REVIEW,
            )
