from datetime import datetime
from typing import Any

from ninja import File, Query, Status, UploadedFile

from planning import display, imports, plan_files, plans
from planning.models import GuardDecision, Plan
from planning.review import verdicts
from workspaces import access, nodes
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.errors import NotFound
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


class ImportIn(Schema):
    content: str = ""
    path: str = ""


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
    commit_error: str | None
    file_problem: str | None


class EditorOut(Schema):
    path: str | None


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
    commit, due = plan.commits.exclude(sha="").last(), plan.commits.filter(sha="").first()
    return PlanOut(
        **summarize(plan).model_dump(),
        content=plan.head.content,
        html=display.rendered(plan.head.content),
        commit=commit.sha if commit else None,
        commit_error=(due and due.error) or None,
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
    if which.plan_id is None and plans.current(task) is None:
        return show(imports.from_text(task, by=request.user, content=body.content))
    plan = plans.get_plan(task, which.plan_id)
    plans.edit(plan, by=request.user, **body.model_dump())
    return show(plan)


@router.post("/tasks/{int:id}/plans", response={201: PlanOut})
def import_plan(request: Request, id: int, body: ImportIn) -> Status[PlanOut]:
    task = access.get_task(request.user, id)
    if body.path:
        return Status(201, show(imports.from_repository(task, by=request.user, path=body.path)))
    return Status(201, show(imports.from_text(task, by=request.user, content=body.content)))


@router.post("/tasks/{int:id}/plans/upload", response={201: PlanOut})
def upload_plan(request: Request, id: int, file: File[UploadedFile]) -> Status[PlanOut]:
    task = access.get_task(request.user, id)
    return Status(201, show(imports.from_upload(task, by=request.user, upload=file)))


@router.post("/tasks/{int:id}/plan/make-current", response=PlanOut)
def make_current(request: Request, id: int, which: Query[Which]) -> PlanOut:
    plan = which.plan(request, id)
    plans.choose(plan, by=request.user)
    return show(plan)


@router.post("/tasks/{int:id}/plan/finalize", response=PlanOut)
def finalize(request: Request, id: int, which: Query[Which], body: FinalizeIn) -> PlanOut:
    plan = which.plan(request, id)
    verdicts.finalize(plan, by=request.user, revision=body.revision)
    return show(plan)


@router.post("/tasks/{int:id}/plan/editor", response=EditorOut)
def open_in_editor(request: Request, id: int, which: Query[Which]) -> EditorOut:
    return EditorOut(path=plans.open_in_editor(which.plan(request, id), by=request.user) or None)


@router.get("/sessions/{int:id}/plan", response=PlanOut)
def get_session_plan(request: Request, id: int) -> PlanOut:
    session = access.get_session(request.user, id)
    for plan in session.plans.all():
        plan_files.catch_up(plan)
        if plan.latest:
            return show(plan)
    raise NotFound("This session has no plan yet.")


@router.post("/tasks/{int:id}/plan/restore-file", response=PlanOut)
def restore_file(request: Request, id: int, which: Query[Which]) -> PlanOut:
    plans.restore_file(which.plan(request, id), by=request.user)
    return show(which.plan(request, id))


@router.get("/sessions/{int:id}/decisions", response=Page[DecisionOut])
def list_decisions(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    session = access.get_session(request.user, id)
    return paging.of(GuardDecision.objects.filter(turn__session=session), show_decision)
