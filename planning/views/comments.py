from typing import Any

from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from planning import plan_files, plans
from planning.review import threads
from planning.text.anchors import Span
from workspaces import limits
from workspaces.views.http import Request, done, number


@require_POST
def save_draft(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    threads.save_draft(plan, by=request.user, key=_key(request.POST), **_typed(request.POST))
    return HttpResponse(status=204)


@require_POST
def close_form(request: Request, pk: int) -> HttpResponse:
    """Add the comment in a form, apply its suggestion straight away, or cancel it."""
    plan, action = plans.get_plan_by_id(request.user, pk), request.POST.get("action")
    plan_files.catch_up(plan)
    with transaction.atomic():
        plan.drafts.filter(author=request.user, key=_key(request.POST)).delete()
        if action != "cancel":
            thread = threads.start(plan, by=request.user, **_typed(request.POST))
            if action == "apply":
                threads.apply_suggestion(thread.comments.get(), by=request.user)
    return done(request, plan.get_absolute_url())


@require_POST
def reply(request: Request, pk: int, thread_id: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    thread = threads.get_thread(request.user, plan, thread_id)
    threads.reply(thread, by=request.user, body=request.POST.get("body", ""))
    return done(request, plan.get_absolute_url())


@require_POST
def resolve(request: Request, pk: int, thread_id: int, resolved: bool) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    thread = threads.get_thread(request.user, plan, thread_id)
    threads.set_resolved(thread, by=request.user, resolved=resolved)
    return done(request, plan.get_absolute_url())


@require_POST
def edit(request: Request, pk: int, comment_id: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    comment = threads.get_comment(request.user, plan, comment_id)
    body, suggestion = request.POST.get("body", ""), request.POST.get("suggestion")
    threads.edit(comment, by=request.user, body=body, suggestion=suggestion)
    return done(request, plan.get_absolute_url())


@require_POST
def delete(request: Request, pk: int, comment_id: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    threads.delete(threads.get_comment(request.user, plan, comment_id), by=request.user)
    return done(request, plan.get_absolute_url())


@require_POST
def apply(request: Request, pk: int, comment_id: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    threads.apply_suggestion(threads.get_comment(request.user, plan, comment_id), by=request.user)
    return done(request, plan.get_absolute_url())


def _key(posted: QueryDict) -> str:
    return slugify(limits.one_line(posted.get("key", ""), "The form's key", longest=40))


def _typed(posted: QueryDict) -> dict[str, Any]:
    has_lines = bool(posted.get("start"))
    return {
        "revision": number(posted, "revision"),
        "span": Span(number(posted, "start"), number(posted, "end")) if has_lines else None,
        "body": posted.get("body", ""),
        "suggestion": posted.get("suggestion", "") if "suggesting" in posted else None,
    }
