from datetime import datetime
from typing import Any

from ninja import Query, Status

from planning.api.plans import Which
from planning.models import Plan, Review
from planning.review import feedback, reading, signoff, starting, verdicts
from workspaces.api import sessions
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.views.http import Request

router = new_router("reviews")


class ReviewIn(Schema):
    verdict: Review.Verdict
    revision: int
    body: str | None = None


class ReviewersIn(Schema):
    usernames: list[str]


class FeedbackIn(Schema):
    thread_ids: list[int] | None = None
    review_ids: list[int] | None = None


class ReviewOut(Schema):
    id: int
    author: str
    verdict: Review.Verdict
    revision: int
    body: str
    delivery: str | None
    created_at: datetime


class StandingOut(Schema):
    username: str
    state: str


class NoteOut(Schema):
    author: str
    text: str


class SignoffOut(Schema):
    owner: str
    reviewers: list[StandingOut]
    missing: list[str]
    approval_notes: list[NoteOut]


def show(review: Review, states: dict[int, str]) -> ReviewOut:
    return ReviewOut(
        id=review.pk,
        author=review.author.username,
        verdict=Review.Verdict(review.verdict),
        revision=review.revision.number,
        body=review.body,
        delivery=states.get(review.feedback_id or 0, "held" if review.is_held else None),
        created_at=review.created_at,
    )


def show_signoff(plan: Plan) -> SignoffOut:
    standings, notes = signoff.standings(plan), signoff.approval_notes(plan)
    return SignoffOut(
        owner=plan.owner.username,
        reviewers=[StandingOut(username=one.person.username, state=one.state) for one in standings],
        missing=signoff.obstacles(plan),
        approval_notes=[NoteOut(author=one.author.username, text=one.text) for one in notes],
    )


@router.get("/tasks/{int:id}/plan/reviews", response=Page[ReviewOut])
def list_reviews(
    request: Request, id: int, which: Query[Which], paging: Query[Paging]
) -> dict[str, Any]:
    plan = which.plan(request, id)
    states = reading.feedback_states(plan)
    found = plan.reviews.select_related("author", "revision").defer("revision__content")
    return paging.of(found, lambda review: show(review, states))


@router.post("/tasks/{int:id}/plan/reviews", response={201: ReviewOut})
def submit(request: Request, id: int, which: Query[Which], body: ReviewIn) -> Status[ReviewOut]:
    plan = which.plan(request, id)
    review = verdicts.submit(plan, by=request.user, **body.model_dump(exclude_none=True))
    review.refresh_from_db(fields=["feedback"])
    return Status(201, show(review, reading.feedback_states(plan)))


@router.get("/tasks/{int:id}/plan/reviewers", response=SignoffOut)
def get_reviewers(request: Request, id: int, which: Query[Which]) -> SignoffOut:
    return show_signoff(which.plan(request, id))


@router.put("/tasks/{int:id}/plan/reviewers", response=SignoffOut)
def set_reviewers(request: Request, id: int, which: Query[Which], body: ReviewersIn) -> SignoffOut:
    plan = which.plan(request, id)
    signoff.request_reviews(plan, by=request.user, usernames=body.usernames)
    return show_signoff(plan)


@router.post("/tasks/{int:id}/plan/feedback", response={204: None})
def send_to_agent(request: Request, id: int, which: Query[Which], body: FeedbackIn) -> Status[None]:
    feedback.send(which.plan(request, id), by=request.user, **body.model_dump())
    return Status(204, None)


@router.post("/tasks/{int:id}/plan/feedback/again", response={204: None})
def send_again(request: Request, id: int, which: Query[Which]) -> Status[None]:
    plan, user = which.plan(request, id), request.user
    feedback.send_again(plan, by=user, thread_ids=reading.unanswered_ids(user, plan))
    return Status(204, None)


class StartIn(Schema):
    revision: int
    note: str = ""
    commit_plan: bool = True


@router.post("/tasks/{int:id}/plan/start", response={201: sessions.SessionOut})
def approve_and_start(
    request: Request, id: int, which: Query[Which], body: StartIn
) -> Status[sessions.SessionOut]:
    session = starting.approve_and_start(
        which.plan(request, id), by=request.user, **body.model_dump()
    )
    return Status(201, sessions.show(session))
