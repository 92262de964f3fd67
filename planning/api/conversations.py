from typing import Literal

from planning.api import plans
from planning.review import conversations
from workspaces import access
from workspaces.api.base import Schema, new_router
from workspaces.views.http import Request

router = new_router("conversations")


class ConversationIn(Schema):
    key: str


class ConversationPlanIn(ConversationIn):
    content: str


class VerdictOut(Schema):
    verdict: Literal["approve", "request_changes"] | None
    text: str
    content: str


@router.put("/projects/{int:id}/conversations/plan", response=plans.PlanSummary)
def send_plan(request: Request, id: int, body: ConversationPlanIn) -> plans.PlanSummary:
    project = access.get_project(request.user, id)
    return plans.summarize(conversations.submit(project, by=request.user, **body.model_dump()))


@router.post("/projects/{int:id}/conversations/verdict", response=VerdictOut)
def take_verdict(request: Request, id: int, body: ConversationIn) -> VerdictOut:
    project = access.get_project(request.user, id)
    found = conversations.answer(project, by=request.user, key=body.key)
    return VerdictOut(verdict=found.verdict, text=found.text, content=found.plan.head.content)
