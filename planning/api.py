from datetime import datetime
from typing import Any

from ninja import Query

from planning import display, plans
from planning.models import GuardDecision, Plan
from workspaces import access, nodes
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.views.http import Request

router = new_router("plans")


class Which(Schema):
    """Routes act on the task's current plan unless `planId` names another."""

    plan_id: int | None = None

    def plan(self, request: Request, task_id: int) -> Plan:
        return plans.get_plan(access.get_task(request.user, task_id), self.plan_id)


class PlanIn(Schema):
    content: str
    base_revision: int | None = None


class FinalizeIn(Schema):
    revision: int


class PlanSummary(Schema):
    id: int
    title: str
    revision: int
    status: Plan.Status
    updated_at: datetime
    plan_file_path: str | None
    current: bool
    url: str


class PlanOut(PlanSummary):
    content: str
    html: str
    commit: str | None
    file_problem: str | None


class DecisionOut(Schema):
    id: int
    tool: str
    input: str
    outcome: GuardDecision.Outcome
    reason: str | None
    in_subagent: bool
    created_at: datetime


def summarize(plan: Plan) -> PlanSummary:
    return PlanSummary(
        id=plan.pk,
        title=plan.title,
        revision=plan.head.number,
        status=Plan.Status(plan.status),
        updated_at=plan.head.created_at,
        plan_file_path=plan.path or None,
        current=plan.is_current,
        url=nodes.public_url(plan.get_absolute_url()),
    )


def show(plan: Plan) -> PlanOut:
    commit = plan.commits.exclude(sha="").last()
    return PlanOut(
        **summarize(plan).model_dump(),
        content=plan.head.content,
        html=display.rendered(plan.head.content),
        commit=commit.sha if commit else None,
        file_problem=plan.file_problem or None,
    )


def show_decision(decision: GuardDecision) -> DecisionOut:
    return DecisionOut(
        id=decision.pk,
        tool=decision.tool,
        input=decision.input,
        outcome=GuardDecision.Outcome(decision.outcome),
        reason=decision.reason or None,
        in_subagent=decision.in_subagent,
        created_at=decision.created_at,
    )


@router.get("/tasks/{int:id}/plans", response=Page[PlanSummary])
def list_plans(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(plans.plans_of(access.get_task(request.user, id)), summarize)


@router.get("/tasks/{int:id}/plan", response=PlanOut)
def get_plan(request: Request, id: int, which: Query[Which]) -> PlanOut:
    return show(which.plan(request, id))


@router.put("/tasks/{int:id}/plan", response=PlanOut)
def put_plan(request: Request, id: int, which: Query[Which], body: PlanIn) -> PlanOut:
    task = access.get_task(request.user, id)
    return show(plans.edit(task, by=request.user, plan_id=which.plan_id, **body.model_dump()))


@router.post("/tasks/{int:id}/plan/finalize", response=PlanOut)
def finalize(request: Request, id: int, which: Query[Which], body: FinalizeIn) -> PlanOut:
    plan = which.plan(request, id)
    plans.finalize(plan, by=request.user, revision=body.revision)
    return show(plan)


@router.post("/tasks/{int:id}/plan/restore-file", response=PlanOut)
def restore_file(request: Request, id: int, which: Query[Which]) -> PlanOut:
    plans.restore_file(which.plan(request, id), by=request.user)
    return show(which.plan(request, id))


@router.get("/sessions/{int:id}/decisions", response=Page[DecisionOut])
def list_decisions(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    session = access.get_session(request.user, id)
    return paging.of(GuardDecision.objects.filter(turn__session=session), show_decision)
