from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from workspaces import access, nodes, plugins
from workspaces.agent import questions, sessions, transcript, workflows
from workspaces.errors import Refused
from workspaces.views.frame import render_in_frame
from workspaces.views.http import Request, done, go_to, optional_number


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
    context = {
        "workflows": workflows.available(),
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
        names = nodes.ask(project.node, "workspaces.jobs.list_branches", project.pk)
    except Refused:
        names = []  # Starting the session will say what is wrong with the repository.
    return render(request, "workspaces/task/_branches.html", {"project": project, "names": names})


@require_GET
def show(request: Request, pk: int) -> HttpResponse:
    session = access.get_session(request.user, pk)
    return redirect(workflows.get(session.workflow).page_url(session))


@require_GET
def chat(request: Request, pk: int) -> HttpResponse:
    session = access.get_session(request.user, pk)
    before = optional_number(request.GET, "before")
    context = {
        "session": session,
        "chat": transcript.load(session, start=optional_number(request.GET, "from"), before=before),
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
