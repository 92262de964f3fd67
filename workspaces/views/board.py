from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from workspaces import access, board, prepared, tasks
from workspaces.models import Label, Project, Task
from workspaces.views.http import Request, done, optional_number, saved

LONGEST_COLUMN = 10_000


@require_GET
def show(request: Request, pk: int) -> HttpResponse:
    """The filters are in the address, and so is how far each column has been scrolled."""
    project, user = access.get_project(request.user, pk), request.user
    chosen = _filter(request.GET)
    lengths = {
        status: min(length, LONGEST_COLUMN)
        for status in Task.Status.values
        if (length := optional_number(request.GET, status))
    }
    present = project.tasks.filter(deleted_at=None)
    needs = board.needs_of(user, present)
    columns = board.columns(project, chosen.apply(present, user), lengths=lengths, needs=needs)
    state = {name: value for name, value in vars(chosen).items() if value} | lengths
    deleted = project.tasks.exclude(deleted_at=None)
    deleted_count = deleted.count()
    context = {
        "project": project,
        "filter": chosen,
        "query": urlencode(state),
        # Doubling keeps the work of a long scroll in proportion to its length.
        "columns": [
            (column, urlencode(state | {column.status.value: 2 * len(column.cards)}))
            for column in columns
        ],
        "task_count": sum(column.count for column in columns),
        "need_count": len({need.task.pk for need in needs}),
        "deleted_count": deleted_count,
        "stuck_count": deleted_count and deleted.filter(workspace__error__gt="").count(),
        "is_developer": access.is_developer(user, project),
        "people": access.listed_people(project),
        "labels": _labels_in_use(project),
        "statuses": Task.Status.choices,
    }
    name = "_update.html" if request.htmx else "page.html"
    return render(request, f"workspaces/board/{name}", context)


@require_POST
def quick_add(request: Request, pk: int) -> HttpResponse:
    """The card is given what the filters ask for, so that it does not vanish as it is added."""
    project, user = access.get_project(request.user, pk), request.user
    chosen = _filter(request.POST)
    assignee = user.username if chosen.view == "mine" else chosen.assignee
    task = tasks.create_task(
        project,
        by=user,
        title=request.POST.get("title", ""),
        status=request.POST.get("status", Task.Status.BACKLOG),
        assignee="" if assignee == "-" else assignee,
        labels=[chosen.label],
    )
    if not chosen.apply(project.tasks.filter(pk=task.pk), user).exists():
        return saved(request, f"Added {task.key}. The filters hide it.")
    return done(request, project.get_absolute_url())


@require_GET
def deleted_tasks(request: Request, pk: int) -> HttpResponse:
    project = access.get_project(request.user, pk)
    access.require_developer(request.user, project)
    deleted = project.tasks.exclude(deleted_at=None).select_related("workspace")
    context = {"project": project, "tasks": deleted.order_by("-deleted_at")}
    return render(request, "workspaces/board/deleted.html", context)


@prepared.rows
def _labels_in_use(project: Project) -> QuerySet[Label]:
    used = Exists(Task.objects.filter(labels=OuterRef("pk"), deleted_at=None))
    return project.labels.filter(used)


def _filter(values: QueryDict) -> board.Filter:
    return board.Filter(**{name: values.get(name, "").strip() for name in vars(board.Filter())})
