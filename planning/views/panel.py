"""What the plan's pane shows. Its whole state is in the query string of its live region."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString

from planning import display, plan_files, plans, revisions
from planning.models import Plan, PlanCommit, Revision
from planning.text import diffs, document
from planning.views import picker
from planning.views.reviewing import Reviewing
from workspaces import access, prepared, tasks
from workspaces.models import Session, Task
from workspaces.views.http import Request, optional_number

VIEWS = ("rendered", "source", "changes")
VIEW_COOKIE = "banto_plan_view"


@dataclass
class Panel:
    """
    session, plan   which plan: the session's own, the one named, or else the current one
    revision        one to stay on; without it the pane follows the latest
    view, from      how it is shown, and what Changes compares it with
    since           the revision that the reader last acknowledged
    have            the text that the page holds already
    """

    request: Request
    task: Task
    session: Session | None
    plan: Plan
    pinned: int | None

    @cached_property
    def revision(self) -> Revision:
        return revisions.get(self.plan, self.pinned) if self.pinned else self.plan.head

    @property
    def is_latest(self) -> bool:
        return self.revision == self.plan.head

    @cached_property
    def view(self) -> str:
        view = self.request.GET.get("view") or self.request.COOKIES.get(VIEW_COOKIE, "")
        return view if view in VIEWS else "rendered"

    @cached_property
    def last_reviewed(self) -> int | None:
        if not self.reviewing.reviews:
            return None
        mine = self.plan.reviews.filter(author=self.request.user)
        return mine.values_list("revision__number", flat=True).last()

    @cached_property
    def base(self) -> Revision:
        """What Changes starts from: my last review, or else the last author's first change."""
        number = optional_number(self.request.GET, "from")
        if number is None and (self.last_reviewed or self.revision.number) < self.revision.number:
            number = self.last_reviewed
        if number is None:
            number = picker.before_group(self.revision)
        return revisions.get(self.plan, number)

    @cached_property
    def since(self) -> int:
        seen = optional_number(self.request.GET, "since")
        # Watching a first draft appear is no change under a reader.
        return self.plan.head.number if seen is None or self.plan.is_blank or not seen else seen

    @property
    def has_news(self) -> bool:
        return not self.pinned and self.since < self.plan.head.number

    @cached_property
    def history(self) -> list[tuple[str, list[int]]]:
        base = self.base if self.view == "changes" else self.revision
        marked = {self.plan.head.number, self.revision.number, base.number, self.last_reviewed or 0}
        return picker.groups(self.plan, around=marked)

    @cached_property
    def token(self) -> str:
        base = self.base.pk if self.view == "changes" else 0
        return f"{self.revision.pk}.{self.view}.{base}.{self.is_latest:d}"

    @property
    def needs_text(self) -> bool:
        """Most events leave the text as it is, and a long plan is worth not sending again."""
        return self.request.GET.get("have") != self.token

    @property
    def html(self) -> SafeString:
        if self.view == "changes":
            return display.changes(self.base.content, self.revision.content)
        return (display.source if self.view == "source" else display.rendered)(
            self.revision.content
        )

    @property
    def summary(self) -> diffs.Summary:
        return diffs.summarize(self.base.content, self.revision.content)

    @property
    def outline(self) -> list[document.Section]:
        return [one for one in document.sections(self.revision.content) if one.level <= 4]

    @cached_property
    def commit(self) -> PlanCommit | None:
        commits = _commits(self.plan)
        due = next((commit for commit in commits if not commit.sha), None)
        return due or (commits[-1] if commits and self.plan.is_final else None)

    @property
    def file_is_missing(self) -> bool:
        return self.plan.file_problem == plan_files.MISSING

    @property
    def other_plans(self) -> list[Plan]:
        return _other_plans(self.task, self.plan)

    @cached_property
    def reviewing(self) -> Reviewing:
        return Reviewing(self.request.user, self.plan)

    @cached_property
    def urls(self) -> dict[str, str]:
        """The picker's two addresses end in a parameter that the chosen number completes."""
        to_latest = {"revision": None, "since": None}
        return {
            "live": self.url(have=self.token),
            **{view: self.url(view=view, remember=1, **{"from": None}) for view in VIEWS},
            "dismiss": self.url(have=self.token, since=None),
            "news": self.url(view="changes", **to_latest, **{"from": self.since}),
            "latest": self.url(**to_latest),
            "pick": f"{self.url(**to_latest)}&revision=",
            "pick_base": f"{self.url(**{'from': None})}&from=",
        }

    def url(self, **changes: Any) -> str:
        state = {
            **which(self.session, self.plan),
            "revision": self.pinned,
            "view": self.view,
            "from": self.request.GET.get("from"),
            "since": 0 if self.plan.is_blank else self.since,
        }
        query = {name: value for name, value in (state | changes).items() if value is not None}
        return f"{reverse('plan-panel', args=[self.task.pk])}?{urlencode(query)}"


def which(session: Session | None, plan: Plan | None) -> dict[str, int]:
    return {"session": session.pk} if session else {"plan": plan.pk} if plan else {}


def context_for(request: Request, task: Task) -> dict[str, Any]:
    query, session, plan = request.GET, None, None
    if (plan_id := optional_number(query, "plan")) is not None:
        plan = plans.get_plan(task, plan_id)
    elif (session_id := optional_number(query, "session")) is not None:
        session = access.get_session_of(task, session_id)
    else:
        session = _usual_session(task)
    if plan is None:
        own = plans.of_session(task, session) if session else None
        if plan := own or plans.current(task):
            plan_files.catch_up(plan)
    if plan and not plans.has_read(plan, request.user, plan.head.number):
        plan.readings.update_or_create(user=request.user, defaults={"number": plan.head.number})
    return context_of(request, task, session, plan, optional_number(query, "revision"))


def context_of(
    request: Request, task: Task, session: Session | None, plan: Plan | None, pinned: int | None
) -> dict[str, Any]:
    return {
        "task": task,
        "session": session,
        "plan": plan,
        "panel": Panel(request, task, session, plan, pinned) if plan else None,
        "waiting_query": urlencode(which(session, plan)),
        "is_developer": access.is_developer(request.user, task.project),
    }


def _usual_session(task: Task) -> Session | None:
    """The last one, unless the task has since moved on to a plan that it never worked on."""
    session = tasks.last_session(task)
    current = plans.current(task) if session and session.is_archived else None
    if current and not current.sessions.exists():
        return None
    return session


@prepared.rows
def _commits(plan: Plan) -> QuerySet[PlanCommit]:
    return plan.commits.all()


@prepared.rows
def _other_plans(task: Task, plan: Plan) -> QuerySet[Plan]:
    return plans.plans_of(task).exclude(pk=plan.pk)
