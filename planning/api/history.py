from dataclasses import asdict
from datetime import datetime
from typing import Any

from ninja import Query
from pydantic import Field

from planning import plan_checks, plans, revisions
from planning.api.plans import PlanOut, Which, show
from planning.models import Revision
from planning.text import diffs
from workspaces import markdown
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.views.http import Request

router = new_router("history")


class RestoreIn(Schema):
    revision: int
    base_revision: int | None = None


class Between(Which):
    start: int = Field(alias="from")
    to: int | None = None


class RevisionOut(Schema):
    number: int
    source: Revision.Source
    author: str | None
    turn_id: int | None
    note: str | None
    created_at: datetime


class RevisionText(RevisionOut):
    content: str


class ComparisonOut(Schema):
    added: list[str]
    removed: list[str]
    renamed: list[list[str]]  # the title before, and after
    patch: str


class WarningOut(Schema):
    line: int
    kind: str
    text: str


def show_revision(revision: Revision) -> RevisionOut:
    return RevisionOut(
        number=revision.number,
        source=Revision.Source(revision.source),
        author=revision.author.username if revision.author else None,
        turn_id=revision.turn_id,
        note=revision.note or None,
        created_at=revision.created_at,
    )


@router.get("/tasks/{int:id}/plan/revisions", response=Page[RevisionOut])
def list_revisions(
    request: Request, id: int, which: Query[Which], paging: Query[Paging]
) -> dict[str, Any]:
    history = which.plan(request, id).revisions.select_related("author").defer("content")
    return paging.of(history, show_revision)


@router.get("/tasks/{int:id}/plan/revisions/{int:number}", response=RevisionText)
def get_revision(request: Request, id: int, number: int, which: Query[Which]) -> RevisionText:
    revision = revisions.get(which.plan(request, id), number)
    return RevisionText(**show_revision(revision).model_dump(), content=revision.content)


@router.post("/tasks/{int:id}/plan/restore", response=PlanOut)
def restore(request: Request, id: int, which: Query[Which], body: RestoreIn) -> PlanOut:
    plan = which.plan(request, id)
    plans.restore(plan, by=request.user, number=body.revision, base_revision=body.base_revision)
    return show(plan)


@router.get("/tasks/{int:id}/plan/changes", response=ComparisonOut)
def changes(request: Request, id: int, between: Query[Between]) -> ComparisonOut:
    plan = between.plan(request, id)
    old = revisions.get(plan, between.start).content
    new = revisions.get(plan, between.to or plan.head.number).content
    rows = diffs.compare(markdown.lines_of(old), markdown.lines_of(new))
    return ComparisonOut(**asdict(diffs.summarize(old, new)), patch=diffs.as_patch(rows))


@router.get("/tasks/{int:id}/plan/checks", response=Page[WarningOut])
def checks(request: Request, id: int, which: Query[Which], paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(plan_checks.warnings(which.plan(request, id)), asdict)
