"""Submitting a review, and finalizing a plan."""

from collections.abc import Callable

from django.db import transaction

from planning import plan_files, plans, revisions
from planning.models import Comment, Plan, Review, Revision
from planning.review import feedback, news, signoff
from workspaces import access, limits, tasks, tending
from workspaces.agent import permissions, sessions
from workspaces.errors import Conflict, Refused
from workspaces.models import Session, Task, User

Verdict = Review.Verdict

BEFORE_READY = (Task.Status.BACKLOG, Task.Status.PLANNING, Task.Status.REVIEW)
APPROVED = "The plan is approved as it stands. Leave plan mode and carry it out."
# Called with each plan that becomes final, in that transaction. Upper apps add to it.
on_final: list[Callable[[Plan], None]] = []


def submit(plan: Plan, *, by: User, verdict: str, revision: int, body: str = "") -> Review:
    """Record a verdict, and with it submit this person's pending threads."""
    if verdict not in Verdict.values:
        raise Refused(f"The verdict must be one of: {', '.join(Verdict.values)}.")
    plan_files.catch_up(plan)
    with transaction.atomic():
        plan.lock()
        review = _judge(plan, by, verdict, revision, body)
        if verdict == Verdict.APPROVE:
            _let_it_start(plan, by)
    return review


def approve(plan: Plan, *, by: User, revision: int, note: str) -> None:
    """With the plan locked."""
    _judge(plan, by, Verdict.APPROVE, revision, note)


def _judge(plan: Plan, by: User, verdict: str, revision: int, body: str) -> Review:
    reviewed = revisions.get(plan, revision)
    # Comments follow their lines into a newer revision. An approval does not.
    if verdict == Verdict.APPROVE and revision < plan.content_number:
        raise plans.Stale(plan, revision)
    review = _record(plan, reviewed, by, verdict, limits.COMMENT.check(body).strip())
    signoff.review_changed(plan)
    return review


def _let_it_start(plan: Plan, by: User) -> None:
    """An approval answers a request to leave plan mode, or else tells the terminal to make one."""
    session = feedback.session_for(plan)
    if not (session and session.is_terminal and access.may_steer(by, session)):
        return
    if signoff.obstacles(plan):
        return
    if session.pending and session.pending.kind == "plan":
        permissions.decide(session, by=by, allow=True)
    elif session.permission_mode == "plan" and not session.is_busy:
        message = sessions.send(session, by=by, text=APPROVED, may_answer=False)
        message.update(approves=plan.content_number)


def _record(plan: Plan, reviewed: Revision, by: User, verdict: str, body: str = "") -> Review:
    pending = plan.threads.filter(author=by, is_pending=True)
    comments = Comment.objects.filter(thread__in=pending)
    if verdict == Verdict.REQUEST_CHANGES:
        comments |= feedback.unsent_comments(plan).filter(author=by, review=None)
    comment_ids = list(comments.values_list("pk", flat=True))
    if verdict != Verdict.APPROVE and not (body or comment_ids):
        raise Refused("Add a comment or a note first, to say what should change.")

    review = plan.reviews.create(revision=reviewed, author=by, verdict=verdict, body=body)
    Comment.objects.filter(pk__in=comment_ids).update(review=review)
    news.reviewed(review, Comment.objects.filter(thread__in=pending).select_related("thread"))
    pending.update(is_pending=False)
    if verdict == Verdict.REQUEST_CHANGES:
        feedback.request_changes(review)
    return review


def finalize(plan: Plan, *, by: User, revision: int) -> None:
    """Mark a revision final, and have that file alone committed on the task's branch."""
    access.require_developer(by, plan.task.project)
    plan_files.catch_up(plan)
    with transaction.atomic():
        plan.lock()
        make_final(plan, by=by, revision=revision)
    tending.hurry(plan.task)
    plan.refresh_from_db()


def make_final(plan: Plan, *, by: User, revision: int) -> None:
    """With the plan locked, by someone who may."""
    plans.require_latest(plan, revision)
    if plan.task.sessions.filter(status__in=Session.BUSY).exists():
        raise Conflict("The agent may still change the plan. Wait for its turn, or stop it.")
    if plan.task.is_closed:
        raise Conflict("This task is done. Reopen it to finalize its plan.")
    if plan.file_problem not in ("", plan_files.MISSING):
        raise Conflict(f"The plan's file holds a change that is not stored. {plan.file_problem}")
    if not plan.is_final:
        _make_final(plan, by)


def _make_final(plan: Plan, by: User) -> None:
    if missing := signoff.obstacles(plan):
        raise Conflict(f"Before this plan can be final, the project needs {' and '.join(missing)}.")
    has_pending = plan.threads.filter(author=by, is_pending=True).exists()
    if not plan.task.project.required_approvals and (
        has_pending or by not in signoff.approvers(plan)
    ):
        _record(plan, plan.head, by, Verdict.APPROVE)
    feedback.withdraw_waiting(plan)  # or the next session would be told to revise a final plan
    plan.review_requests.all().delete()
    plan.update(status=Plan.Status.FINAL, final=plan.latest, finalized_by=by)
    if plan.is_for_the_repository:
        tending.need_workspace(plan.task)
    plans.commit_latest(plan, by=by, subject="Plan")
    news.finalized(plan, by=by)
    tasks.advance(plan.task, Task.Status.READY, only_from=BEFORE_READY, because="the plan is final")
    for follow_up in on_final:
        follow_up(plan)
    revisions.announce(plan)
