"""Who hears of what happens in a review, and what goes into the task's history."""

from collections.abc import Iterable

from planning.models import Comment, Plan, Review, Thread
from workspaces import activity, inbox
from workspaces.inbox import Kind
from workspaces.models import Notification, User

VERDICTS = {
    Review.Verdict.APPROVE: ("check", "approved"),
    Review.Verdict.REQUEST_CHANGES: ("diff", "requested changes to"),
    Review.Verdict.COMMENT: ("comment", "commented on"),
}


def requested(plan: Plan, reviewers: list[User], *, by: User) -> None:
    """These are now the requested reviewers, and any others no longer are."""
    inbox.mark_read(Notification.objects.filter(subject=_request(plan)).exclude(user__in=reviewers))
    if reviewers:
        url, title = plan.get_absolute_url(), f"{by} asked you to review “{plan.title}”"
        subject = _request(plan)
        inbox.notify(
            plan.task, reviewers, Kind.REVIEW_REQUEST, title, by=by, url=url, subject=subject
        )
        names = ", ".join(map(str, reviewers))
        activity.record(plan.task, by, "eye", f"asked {names} to review the plan", url=url)


def reviewed(review: Review, opened: Iterable[Comment]) -> None:
    """`opened` are the comments that were private until now."""
    plan, by = review.plan, review.author
    icon, did = VERDICTS[Review.Verdict(review.verdict)]
    text, url = f"{did} revision {review.revision.number}", plan.get_absolute_url()
    inbox.mark_read(by.notifications.filter(subject=_request(plan)))
    activity.record(plan.task, by, icon, text, url=review.revision.get_absolute_url())
    told = inbox.notify_mentioned(plan.task, review.body, by=by, place="a review", url=url)
    owner = {plan.owner} - told
    inbox.notify(plan.task, owner, Kind.REVIEW, f"{by} {text}", by=by, excerpt=review.body, url=url)
    for comment in opened:
        mentioned_in(comment)


def finalized(plan: Plan, *, by: User) -> None:
    inbox.settle(_request(plan))
    text = f"finalized revision {plan.head.number}"
    activity.record(plan.task, by, "check", text, url=plan.head.get_absolute_url())


def mentioned_in(comment: Comment, *, earlier: str = "") -> set[User]:
    thread = comment.thread
    if comment.author is None:
        return set()
    return inbox.notify_mentioned(
        thread.plan.task,
        comment.body,
        by=comment.author,
        place="a comment",
        url=_url(thread),
        earlier=earlier,
    )


def replied(comment: Comment) -> None:
    thread = comment.thread
    in_thread = {one.author for one in thread.comments.select_related("author")}
    # The agent may change twenty things in a turn, and that is one piece of news.
    is_routine = comment.outcome == Comment.Outcome.CHANGED
    inbox.notify(
        thread.plan.task,
        in_thread - mentioned_in(comment),
        Kind.REPLY,
        f"{comment.author or 'The agent'} replied to a comment",
        by=comment.author,
        excerpt=comment.body,
        url=_url(thread),
        subject=f"changed:{thread.plan_id}" if is_routine else "",
    )


def _request(plan: Plan) -> str:
    return f"review:{plan.pk}"


def _url(thread: Thread) -> str:
    return f"{thread.plan.get_absolute_url()}#thread-{thread.pk}"
