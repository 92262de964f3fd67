"""Getting reviews to the agent, once.

A review joins the plan's waiting `Feedback`, and a chat message holds its place in the session's
queue. The text is written again when a turn takes it, so its line numbers are true on arrival.
"""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from planning.models import Comment, Feedback, Plan, Review, Thread
from planning.review import signoff
from planning.text.feedback import Point, Remark, compose
from workspaces import access, events, limits
from workspaces.agent import sessions
from workspaces.errors import Conflict, Forbidden
from workspaces.models import Message, Session, Turn, User

LONGEST_QUOTE = 8000
NOT_TAKEN = Q(is_taken_away=False) & (Q(message=None) | Q(message__turn=None))


def unsent_comments(plan: Plan) -> QuerySet[Comment]:
    """What people have said in open threads that the agent has not been sent."""
    return Comment.objects.filter(
        thread__plan=plan,
        thread__is_pending=False,
        thread__resolved_by=None,
        author__isnull=False,
        feedback=None,
    )


def held_notes(plan: Plan) -> QuerySet[Review]:
    return plan.reviews.filter(is_held=True, feedback=None).exclude(body="")


def session_for(plan: Plan) -> Session | None:
    """The open session that works on this plan."""
    return next((one for one in plan.all_sessions() if not one.is_archived), None)


def may_send(user: User, plan: Plan) -> bool:
    if session := plan.commanding_session:
        return access.may_steer(user, session)
    return user.pk == plan.owner_id or user.is_superuser


def require_may_send(user: User, plan: Plan) -> None:
    if session := plan.commanding_session:
        access.require_may_steer(user, session)
    elif not may_send(user, plan):
        raise Forbidden(f"Only the plan's owner, {plan.owner}, can send feedback to the agent.")


def is_heard(user: User, plan: Plan) -> bool:
    """Whether this person's words may reach the plan's agent before anyone else has read them."""
    if session := plan.commanding_session:
        return access.may_steer(user, session)
    if plan.is_from_elsewhere and user.pk != plan.owner_id:
        return access.is_trusted(user, plan.task.project)
    return True


def approval_text(plan: Plan) -> str:
    """What its approvers left for an agent that is leaving plan mode."""
    notes = [one for one in signoff.approval_notes(plan) if is_heard(one.author, plan)]
    return "\n\n".join(f"{one.author} approved with this note:\n{one.text}" for one in notes)


def is_guarded(plan: Plan) -> bool:
    """Whether its agent sees only what has been sent to it, and not every open comment."""
    return plan.review_requests.exists() or plan.is_from_elsewhere or bool(plan.commanding_session)


def request_changes(review: Review) -> None:
    if review.plan.review_requests.exists() or not is_heard(review.author, review.plan):
        # So that the plan holds still under its readers, or until someone trusted has read it.
        review.update(is_held=True)
    else:
        _queue(
            review.plan, review.author, review.comments.all(), Review.objects.filter(pk=review.pk)
        )


@transaction.atomic
def send(
    plan: Plan,
    *,
    by: User,
    thread_ids: Collection[int] | None = None,
    review_ids: Collection[int] | None = None,
) -> None:
    """The owner's choice of threads and review notes. None means all of them."""
    require_may_send(by, plan)
    plan.lock()
    comments, notes = unsent_comments(plan), held_notes(plan)
    if thread_ids is not None:
        comments = comments.filter(thread__in=thread_ids)
    if review_ids is not None:
        notes = notes.filter(pk__in=review_ids)
    if not (comments.exists() or notes.exists()):
        raise Conflict("Choose at least one comment that has not been sent yet.")
    _queue(plan, by, comments, notes)
    signoff.review_changed(plan)


@transaction.atomic
def send_again(plan: Plan, *, by: User, thread_ids: Collection[int]) -> None:
    """Ask once more about threads that the agent left unanswered."""
    if is_guarded(plan):
        require_may_send(by, plan)
    plan.lock()
    if not thread_ids:
        raise Conflict("The agent has left no thread unanswered.")
    replies = Comment.objects.filter(thread=OuterRef("thread"), author=None, pk__gt=OuterRef("pk"))
    sent = Comment.objects.filter(thread__in=thread_ids, feedback__isnull=False)
    _queue(plan, by, sent.exclude(Exists(replies)), Review.objects.none())
    signoff.review_changed(plan)


def withdraw_waiting(plan: Plan) -> None:
    """Its comments stay in their threads, unsent."""
    for feedback in _undelivered(plan):
        _withdraw(feedback)


@transaction.atomic
def hand_to(turn: Turn, plan: Plan) -> None:
    """Put all the feedback that is waiting into this turn's prompt."""
    if turn.session.resumes_with_an_answer:
        return  # This turn only carries an answer back.
    plan.lock()
    waiting = list(_undelivered(plan))
    if not waiting:
        return
    first, *rest = waiting
    for later in rest:
        later.comments.update(feedback=first)
        later.reviews.update(feedback=first)
        _withdraw(later)
    if message := _write(first, turn.session):
        message.update(turn=turn)


def take_away(plan: Plan) -> str:
    """With the plan locked: all that is waiting, as text for an agent that runs elsewhere."""
    waiting = list(plan.feedback.filter(message=None, is_taken_away=False))
    points = [point for feedback in waiting for point in _points(feedback)]
    plan.feedback.filter(pk__in=[one.pk for one in waiting]).update(is_taken_away=True)
    return compose(points) if points else ""


def recall(comment: Comment, *, by: User) -> None:
    """An edit is not what the trusted sender read, so it has to be sent anew."""
    if comment.feedback_id and not is_heard(by, comment.thread.plan):
        comment.update(feedback=None)


def revise_waiting(plan: Plan) -> None:
    """Have feedback that no turn has taken yet follow a change to its comments."""
    for feedback in plan.feedback.filter(NOT_TAKEN):
        _write(feedback, session_for(plan))
        events.publish(plan.task, "chat.changed", board=False)


def _queue(plan: Plan, by: User, comments: QuerySet[Comment], reviews: QuerySet[Review]) -> None:
    feedback = plan.feedback.filter(NOT_TAKEN).last() or plan.feedback.create(sent_by=by)
    comments.update(feedback=feedback)
    reviews.update(feedback=feedback)
    if session := session_for(plan):
        _write(feedback, session)
        sessions.wake(session)


def _undelivered(plan: Plan) -> QuerySet[Feedback]:
    return plan.feedback.filter(is_taken_away=False, message__delivered_at=None).select_related(
        "message"
    )


def _withdraw(feedback: Feedback) -> None:
    feedback.delete()
    if feedback.message:
        feedback.message.delete()


def _points(feedback: Feedback) -> list[Point]:
    feedback.comments.exclude(thread__resolved_by=None).update(feedback=None)
    notes = feedback.reviews.exclude(body="").select_related("author")
    points = [Point([Remark(str(review.author), review.body)]) for review in notes]
    by_thread: dict[Thread, list[Remark]] = {}
    comments = feedback.comments.select_related("author", "thread__revision")
    for comment in comments.defer("thread__revision__content"):
        remark = Remark(str(comment.author), comment.body, comment.suggestion)
        by_thread.setdefault(comment.thread, []).append(remark)
    return points + [point_of(thread, remarks) for thread, remarks in by_thread.items()]


def _write(feedback: Feedback, session: Session | None) -> Message | None:
    """Bring its chat message up to date. Feedback with nothing left to say is withdrawn."""
    points, message = _points(feedback), feedback.message
    if not points:
        _withdraw(feedback)
    if not points or session is None:
        return None
    if message is None or message.session_id != session.pk:
        message = Message(session=session, role=Message.Role.USER, author=feedback.sent_by)
    message.text, message.details = compose(points), {"review": True}
    message.save()
    feedback.update(message=message)
    return message


def point_of(thread: Thread, remarks: list[Remark]) -> Point:
    quote = limits.clip(thread.quote, LONGEST_QUOTE)
    if thread.is_outdated:
        return Point(remarks, thread.original_span, quote, outdated_in=thread.revision.number)
    return Point(remarks, thread.span, quote)
