"""Who has been asked to review a plan, where they stand, and whether the project's rule is met."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Prefetch, QuerySet

from planning.models import Comment, Plan, Review, ReviewRequest
from planning.review import news
from workspaces import access, drawing, events, prepared, tasks
from workspaces.models import Task, User

Verdict = Review.Verdict


@dataclass(frozen=True)
class Standing:
    """`state` is a verdict, "stale" for an approval of earlier content, or "requested"."""

    person: User
    state: str


@dataclass(frozen=True)
class Note:
    """`quote` is the lines that it is about, if it is not about the whole plan."""

    author: User
    text: str
    quote: str = ""


@drawing.shared
def standings(plan: Plan) -> list[Standing]:
    return standings_of([plan])[plan.pk]


def standings_of(plans: Sequence[Plan]) -> dict[int, list[Standing]]:
    """By plan, in two queries however many there are."""
    if not plans:
        return {}
    by_id = {plan.pk: plan for plan in plans}
    latest: dict[tuple[int, User], Review] = {}
    for review in _reviews([*by_id]):
        # A comment takes back neither an approval nor a request for changes.
        if review.verdict != Verdict.COMMENT or (review.plan_id, review.author) not in latest:
            latest[review.plan_id, review.author] = review
    states = {key: _state(by_id[key[0]], review) for key, review in latest.items()}
    for request in _requests([*by_id]):
        key = request.plan_id, request.reviewer
        is_new = key not in latest or latest[key].created_at < request.requested_at
        if is_new and states.get(key) != Verdict.APPROVE:
            states[key] = "requested"
    found: dict[int, list[Standing]] = {plan_id: [] for plan_id in by_id}
    for (plan_id, person), state in states.items():
        found[plan_id].append(Standing(person, state))
    return found


def approvers(plan: Plan) -> list[User]:
    """Those whose approval holds for the present content, and who are still on the project."""
    people = [one.person for one in standings(plan) if one.state == Verdict.APPROVE]
    members = set(access.people_in(plan.task.project)) if people else set()
    return [person for person in people if person in members]


def obstacles(plan: Plan) -> list[str]:
    """What the project's rule still wants before the plan can be final."""
    project, found = plan.task.project, []
    if project.required_approvals:
        others = [person for person in approvers(plan) if person.pk != plan.owner_id]
        if (missing := project.required_approvals - len(others)) > 0:
            approvals = "approval" if missing == 1 else "approvals"
            found.append(f"{missing} more {approvals} by someone other than {plan.owner}")
    if project.require_resolved_threads and (
        count := plan.threads.filter(is_pending=False, resolved_by=None).count()
    ):
        found.append(f"{count} open {'thread' if count == 1 else 'threads'} resolved")
    return found


def still_needed(plan: Plan) -> list[str]:
    """The obstacles, if anything waits for them. A chat's working plan is never finalized."""
    session = plan.commanding_session
    is_moot = plan.is_final or plan.task.is_closed or (session and not session.is_terminal)
    return [] if is_moot else obstacles(plan)


def review_changed(plan: Plan, *, requested: bool = False) -> None:
    """Work the plan's status out again, and tell its pages."""
    if not plan.is_final:
        was_asked = requested or plan.status != Plan.Status.DRAFT
        status = Plan.Status.DRAFT
        if approvers(plan) and not obstacles(plan):
            status = Plan.Status.APPROVED
        elif was_asked and plan.review_requests.exists():
            status = Plan.Status.REVIEW
        plan.update(status=status)
    events.publish(plan.task, "review.changed", planId=plan.pk)


@transaction.atomic
def request_reviews(plan: Plan, *, by: User, usernames: Sequence[str]) -> None:
    """Make these the requested reviewers. Anyone already among them is asked again."""
    access.require_developer(by, plan.task.project)
    plan.lock()
    reviewers = [access.get_person(plan.task.project, name) for name in dict.fromkeys(usernames)]
    plan.review_requests.exclude(reviewer__in=reviewers).delete()
    for person in reviewers:
        plan.review_requests.update_or_create(reviewer=person, defaults={"requested_by": by})
    news.requested(plan, reviewers, by=by)
    if usernames and not plan.is_final:
        earlier = (Task.Status.BACKLOG, Task.Status.PLANNING, Task.Status.READY)
        tasks.advance(
            plan.task, Task.Status.REVIEW, only_from=earlier, because="review was requested"
        )
    review_changed(plan, requested=True)


def approval_notes(plan: Plan) -> list[Note]:
    """What approvers said, for whoever carries the plan out: their notes and open comments."""
    if not standings(plan):
        return []
    still_open = Comment.objects.filter(thread__resolved_by=None).select_related("thread")
    approvals = plan.reviews.filter(verdict=Verdict.APPROVE).select_related("author")
    objectors = [one.person for one in standings(plan) if one.state == Verdict.REQUEST_CHANGES]
    approvals, notes = approvals.exclude(author__in=objectors), []
    for review in approvals.prefetch_related(Prefetch("comments", still_open)):
        notes += [Note(review.author, review.body)] if review.body else []
        notes += [
            Note(review.author, _with_quote(one), one.thread.quote) for one in review.comments.all()
        ]
    return notes


def _with_quote(comment: Comment) -> str:
    quote = "\n".join(f"> {line}" for line in comment.thread.quote.splitlines()[:10])
    suggestion = f"Suggested instead: {comment.suggestion}" if comment.suggestion else ""
    return "\n\n".join(filter(None, [quote, comment.body, suggestion]))


def _state(plan: Plan, review: Review) -> str:
    is_stale = review.verdict == Verdict.APPROVE and review.revision.number < plan.content_number
    return "stale" if is_stale else review.verdict


@prepared.rows
def _reviews(plan_ids: list[int]) -> QuerySet[Review]:
    reviews = Review.objects.filter(plan__in=plan_ids).select_related("author", "revision")
    return reviews.defer("body", "revision__content")


@prepared.rows
def _requests(plan_ids: list[int]) -> QuerySet[ReviewRequest]:
    return ReviewRequest.objects.filter(plan__in=plan_ids).select_related("reviewer")
