"""Search over the tasks and plans of a person's projects, as a page and in the API."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from ninja import Query

from planning.models import Plan
from workspaces import access, nodes, search
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.models import Task, User
from workspaces.views.http import Request

MOST = 50  # of each kind, newest first
router = new_router("search")


@dataclass(frozen=True)
class Hit:
    kind: str
    task: Task
    title: str
    url: str
    excerpt: list[tuple[str, bool]]


class HitOut(Schema):
    kind: str
    task_id: int
    title: str
    excerpt: str
    url: str


def find(user: User, query: str) -> list[Hit]:
    terms = search.terms_of(query)
    if not terms:
        return []
    tasks, hits = access.tasks_for(user).filter(deleted_at=None), []
    for task in search.tasks_with(terms, tasks).order_by("-id")[:MOST]:
        _, excerpt = search.excerpt(task.description, terms)
        hits.append(Hit("task", task, task.title, task.get_absolute_url(), excerpt))
    plans = Plan.objects.filter(
        *(search.holds("latest__content", t) for t in terms), task__in=tasks
    )
    for plan in plans.select_related("latest", "task__project").order_by("-id")[:MOST]:
        line, excerpt = search.excerpt(plan.head.content, terms)
        hits.append(
            Hit("plan", plan.task, plan.title, f"{plan.get_absolute_url()}#L{line}", excerpt)
        )
    return hits


@require_GET
def page(request: Request) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    hits = find(request.user, query)
    is_cut = any(sum(hit.kind == kind for hit in hits) == MOST for kind in ("task", "plan"))
    return render(request, "banto/search.html", {"query": query, "hits": hits, "is_cut": is_cut})


@router.get("/search", response=Page[HitOut])
def search_api(request: Request, paging: Query[Paging], q: str = "") -> dict[str, Any]:
    def show(hit: Hit) -> HitOut:
        excerpt, url = "".join(text for text, _ in hit.excerpt), nodes.public_url(hit.url)
        return HitOut(kind=hit.kind, task_id=hit.task.pk, title=hit.title, excerpt=excerpt, url=url)

    return paging.of(find(request.user, q), show)
