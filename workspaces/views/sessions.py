from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from workspaces import access, nodes, placement, plugins
from workspaces.agent import permissions, questions, sessions, transcript, workflows
from workspaces.errors import Refused
from workspaces.models import Message
from workspaces.views.frame import render_in_frame
from workspaces.views.http import POLICY, Request, done, go_to, optional_number


@require_http_methods(["GET", "POST"])
def new(request: Request, pk: int) -> HttpResponse:
    task = access.get_task(request.user, pk)
    if request.method == "POST":
        session = sessions.start(
            task,
            by=request.user,
            workflow=request.POST.get("workflow", ""),
            prompt=request.POST.get("prompt", ""),
            start_branch=request.POST.get("start_branch", ""),
            choices={name: request.POST.get(name, "") for name in request.POST},
        )
        return go_to(request, session.get_absolute_url())
    current = sessions.open_session(task)
    # A review that is waiting goes to the next session by itself.
    unsent = (
        [one.text for one in current.undelivered if "review" not in one.details] if current else []
    )
    is_trusted = access.is_trusted(request.user, task.project)
    offered = [one for one in workflows.available() if is_trusted or not one.runs_commands]
    wanted = request.GET.get("workflow") or ("feature" if task.status in ("ready", "doing") else "")
    context = {
        "workflows": offered,
        "chosen": next((one for one in offered if one.key == wanted), offered[0]),
        "briefing": next((one.briefing(task) for one in offered if one.runs_commands), ""),
        "other_starts": [offer(task) for offer in plugins.other_starts],
        "current": current,
        "prompt": "\n\n".join(unsent),
    }
    return render_in_frame(request, task, "workspaces/task/start.html", context, tab="start")


@require_GET
def branches(request: Request, pk: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    access.require_developer(request.user, project)
    try:
        names = nodes.ask(
            placement.for_reading(project), "workspaces.jobs.list_branches", project.pk
        )
    except Refused:
        names = []  # Starting the session will say what is wrong with the repository.
    return render(request, "workspaces/task/_branches.html", {"project": project, "names": names})


@require_GET
def show(request: Request, pk: int) -> HttpResponse:
    session = access.get_session(request.user, pk)
    return redirect(workflows.get(session.workflow).page_url(session))


@require_GET
def work(request: Request, pk: int) -> HttpResponse:
    """The chat or the terminal of a session that runs commands, on a tab of its own."""
    session = access.get_session(request.user, pk)
    context: dict[str, object] = {
        "session": session,
        "may_steer": access.may_steer(request.user, session),
    }
    if not session.is_terminal:
        context["chat"] = transcript.load(session)
        return render_in_frame(
            request, session.task, "workspaces/chat/page.html", context, tab="work"
        )
    context["is_hosted"] = session.turns.filter(ended_at=None).exists()
    context["setup"] = session.messages.filter(role=Message.Role.SETUP).last()
    if request.htmx:
        return render(request, "workspaces/terminal/_state.html", context)
    response = render_in_frame(
        request, session.task, "workspaces/terminal/page.html", context, tab="work"
    )
    # xterm.js writes style elements. Scripts stay as strict as everywhere else.
    response["Content-Security-Policy"] = f"{POLICY}; style-src 'self' 'unsafe-inline'"
    return response


@require_GET
def chat(request: Request, pk: int) -> HttpResponse:
    session = access.get_session(request.user, pk)
    before = optional_number(request.GET, "before")
    context = {
        "session": session,
        "chat": transcript.load(session, start=optional_number(request.GET, "from"), before=before),
        "may_steer": access.may_steer(request.user, session),
        "is_developer": access.is_developer(request.user, session.task.project),
    }
    return render(request, f"workspaces/chat/{'_earlier' if before else '_update'}.html", context)


@require_POST
def send(request: Request, pk: int) -> HttpResponse:
    session = access.get_session(request.user, pk)
    text, may_answer = request.POST.get("text", ""), "begun_earlier" not in request.POST
    sessions.send(session, by=request.user, text=text, may_answer=may_answer)
    return done(request, session.get_absolute_url())


@require_POST
def answer(request: Request, pk: int) -> HttpResponse:
    session = access.get_session(request.user, pk)
    answers = {}
    for index, asked in enumerate(session.pending.asked if session.pending else ()):
        parts = [*request.POST.getlist(f"choice-{index}"), request.POST.get(f"own-{index}", "")]
        answers[asked] = ", ".join(part for part in parts if part.strip())
    question_id = optional_number(request.POST, "question")
    sessions.answer(session, by=request.user, answers=answers, question_id=question_id)
    return done(request, session.get_absolute_url())


@require_POST
def decide(request: Request, pk: int) -> HttpResponse:
    session, choice = access.get_session(request.user, pk), request.POST.get("choice", "deny")
    permissions.decide(
        session,
        by=request.user,
        allow=choice != "deny",
        scope="once" if choice == "deny" else choice,
        reason=request.POST.get("reason", ""),
        question_id=optional_number(request.POST, "question"),
    )
    return done(request, session.get_absolute_url())


@require_POST
def hand_over(request: Request, pk: int) -> HttpResponse:
    session = access.get_session(request.user, pk)
    questions.hand_over(session, by=request.user, username=request.POST.get("username", ""))
    return done(request, session.get_absolute_url())


@require_POST
def act(request: Request, pk: int, action: str) -> HttpResponse:
    session = access.get_session(request.user, pk)
    perform = {"stop": sessions.stop, "retry": sessions.retry, "archive": sessions.archive}[action]
    perform(session, by=request.user)
    return done(request, session.get_absolute_url())
