from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import trigger_client_event

from planning import plans
from planning.review import feedback, reading, signoff, starting, verdicts
from workspaces import access, markdown
from workspaces.views.frame import render_in_frame
from workspaces.views.http import Request, done, go_to, number, numbers, optional_number


@require_POST
def submit(request: Request, pk: int) -> HttpResponse:
    plan, posted = plans.get_plan_by_id(request.user, pk), request.POST
    user, verdict, body = request.user, posted.get("verdict", ""), posted.get("body", "")
    revision, session = number(posted, "revision"), feedback.session_for(plan)
    was_waiting = session and session.is_terminal and session.pending
    try:
        if verdict in ("start", "start_without_file"):
            started = starting.approve_and_start(
                plan, by=user, revision=revision, note=body, commit_plan=verdict == "start"
            )
            return go_to(request, started.get_absolute_url())
        verdicts.submit(plan, by=user, verdict=verdict, revision=revision, body=body)
    except plans.Stale as stale:
        refusal = JsonResponse({"detail": str(stale)}, status=stale.status)
        return trigger_client_event(refusal, "banto:stale", {"revision": stale.seen})
    if (
        session
        and was_waiting
        and session.questions.filter(pk=was_waiting.pk, answers__allow=True).exists()
    ):
        return go_to(request, session.get_absolute_url())
    return done(request, plan.get_absolute_url())


@require_GET
def in_place(request: Request, pk: int) -> HttpResponse:
    """The plan and a verdict's buttons, for the dashboard."""
    plan = plans.get_plan_by_id(request.user, pk)
    seen = optional_number(request.GET, "seen") or plan.head.number
    context = {"plan": plan, "seen": seen, "html": markdown.render(plan.head.content)}
    return render(request, "planning/review/_quick.html", context)


@require_POST
def finalize(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    verdicts.finalize(plan, by=request.user, revision=number(request.POST, "revision"))
    return done(request, plan.get_absolute_url())


@require_http_methods(["GET", "POST"])
def reviewers(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    access.require_developer(request.user, plan.task.project)
    if request.method == "POST":
        signoff.request_reviews(plan, by=request.user, usernames=request.POST.getlist("username"))
        return go_to(request, plan.task.get_absolute_url())
    context = {
        "plan": plan,
        "people": access.people_in(plan.task.project).exclude(pk=plan.owner_id),
        "requested": set(plan.review_requests.values_list("reviewer", flat=True)),
    }
    return render_in_frame(request, plan.task, "planning/review/ask.html", context, tab="ask")


@require_http_methods(["GET", "POST"])
def send(request: Request, pk: int) -> HttpResponse:
    plan = plans.get_plan_by_id(request.user, pk)
    feedback.require_may_send(request.user, plan)
    if request.method == "POST":
        thread_ids, review_ids = numbers(request.POST, "thread"), numbers(request.POST, "review")
        feedback.send(plan, by=request.user, thread_ids=thread_ids, review_ids=review_ids)
        return go_to(request, plan.task.get_absolute_url())
    comments = feedback.unsent_comments(plan).select_related("author", "thread", "review")
    context = {
        "plan": plan,
        "comments": comments.order_by("thread__start_line", "thread", "id"),
        "notes": feedback.held_notes(plan).select_related("author"),
        "has_session": feedback.session_for(plan) is not None,
    }
    return render_in_frame(request, plan.task, "planning/review/send.html", context, tab="send")


@require_POST
def send_again(request: Request, pk: int) -> HttpResponse:
    plan, user = plans.get_plan_by_id(request.user, pk), request.user
    feedback.send_again(plan, by=user, thread_ids=reading.unanswered_ids(user, plan))
    return done(request, plan.get_absolute_url())
