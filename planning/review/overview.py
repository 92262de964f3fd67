"""Where reviews stand across many tasks, for the board and the dashboard."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from planning.models import Plan, Review, ReviewRequest
from planning.review import signoff
from workspaces import prepared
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


def marks(task_ids: list[int]) -> Iterator[tuple[int, Mark]]:
    """For their current plans. Only a plan in review needs its whole summary."""
    facts, reviewed = _facts(task_ids), {}
    if in_review := [task_id for task_id, status, _, _ in facts if status == Plan.Status.REVIEW]:
        found = summaries(Plan.objects.filter(task__in=in_review, is_current=True))
        reviewed = {summary.plan.task_id: summary.mark for summary in found}
    for task_id, status, revision, open_threads in facts:
        yield task_id, reviewed.get(task_id) or _plain_mark(status, revision)
        if open_threads:
            yield task_id, Mark("comment", str(open_threads))


@prepared.rows
def _facts(task_ids: list[int]) -> QuerySet[Plan, tuple[int, str, int, int]]:
    current = Plan.objects.filter(task__in=task_ids, is_current=True).exclude(latest=None)
    rows = current.values("task", "status", "latest__number").annotate(open_threads=OPEN_THREADS)
    return rows.values_list("task", "status", "latest__number", "open_threads")


def _plain_mark(status: str, revision: int) -> Mark:
    label = Plan.Status(status).label
    if status in (Plan.Status.FINAL, Plan.Status.APPROVED):
        return Mark("plan", label, "is-ok")
    return Mark("plan", f"{label}, rev {revision}")


def in_review(tasks: QuerySet[Task]) -> list[Summary]:
    asked = ReviewRequest.objects.values("plan")
    return summaries(Plan.objects.filter(task__in=tasks, pk__in=asked).exclude(status="final"))


def needs(user: User, tasks: QuerySet[Task]) -> Iterator[Need]:
    requests = {one.plan_id: one for one in _asked_of(user)}
    if not requests:
        return
    for summary in summaries(Plan.objects.filter(pk__in=requests, task__in=tasks)):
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


@prepared.rows
def _asked_of(user: User) -> QuerySet[ReviewRequest]:
    return user.review_requests.exclude(plan__status="final").select_related("requested_by")
