"""What the workflows that run under the guard share."""

import difflib
from abc import abstractmethod
from pathlib import Path

from django.urls import reverse

from planning import plan_files
from planning.guard import decisions
from planning.models import Plan, Revision
from planning.watcher import watcher
from workspaces import limits, markdown
from workspaces.agent import prompts
from workspaces.agent.workflows import ToolCall, ToolPolicy, Workflow, describe_task
from workspaces.errors import Refused
from workspaces.models import Session, Turn, Workspace

FOLDER = Path(__file__).parent
TOOLS = (
    *("Read", "Glob", "Grep", "Write", "Edit"),
    *("AskUserQuestion", "Agent", "TaskCreate", "TaskUpdate"),
)
# An isolated subagent makes a branch and a worktree with no further hook call.
DISALLOWED_TOOLS = ("Agent(isolation:worktree)", "Agent(isolation:remote)")
LONGEST_QUOTE = 60_000


class ReadOnlyWorkflow(Workflow):
    @abstractmethod
    def place_plan(self, plan: Plan, session: Session, workspace: Workspace) -> None:
        """Give the session's plan its path, before every turn."""

    def page_url(self, session: Session) -> str:
        url = reverse("plan", args=[session.task_id])
        return f"{url}?session={session.pk}" if session.is_archived else url

    def record_url(self, session: Session) -> str:
        return reverse("guard-record", args=[session.pk])

    def prepare(self, turn: Turn, workspace: Workspace) -> ToolPolicy:
        session = turn.session
        plan = session.plans.get()
        self.place_plan(plan, session, workspace)
        if plan.file_problem == plan_files.MISSING:
            plan.update(on_disk=None)
        plan_files.sync(plan.pk)
        plan.refresh_from_db()
        if plan.file_problem:
            raise Refused(plan.file_problem)
        session.update(plan_file_path=plan.path)
        watcher.refresh()
        return ToolPolicy(
            tools=TOOLS,
            disallowed_tools=DISALLOWED_TOOLS,
            hooks={
                "PreToolUse": reverse("hook-pre-tool-use"),
                "UserPromptSubmit": reverse("hook-user-prompt-submit"),
            },
            # This opens a whole folder to the CLI. The guard narrows it to the one file.
            extra_folders=[] if plan.in_worktree else [session.folder],
        )

    def system_prompt(self, turn: Turn, workspace: Workspace) -> str:
        session = turn.session
        place = (
            "# Where you are\n\n"
            f"- The repository: {workspace.folder}, on branch {workspace.branch}\n"
            f"- The plan file: {workspace.folder / session.plan_file_path}\n"
            f"- Messages are from {session.started_by} unless they name someone else."
        )
        parts = [
            self.prompt,
            (FOLDER / "read_only.md").read_text(encoding="utf-8").strip(),
            place,
            describe_task(session.task),
            prompts.repository_instructions(workspace),
        ]
        return "\n\n".join(filter(None, parts))

    def notes(self, turn: Turn, *, fresh: bool) -> list[str]:
        plan = turn.session.plans.get()
        if plan.latest is None:
            return []
        if fresh:
            if plan.is_blank:
                return []
            text = limits.clip(plan.latest.content, LONGEST_QUOTE)
            return [
                f"The plan file already holds this. Build on it, and read it to edit it.\n\n{text}"
            ]
        return _changes_by_others(plan, turn)

    def after_tool(self, turn: Turn, call: ToolCall, *, failed: bool) -> str:
        return decisions.settle(turn, call, failed=failed)

    def finish(self, turn: Turn) -> None:
        decisions.sync_plan(turn)


def _changes_by_others(plan: Plan, turn: Turn) -> list[str]:
    """What others did to the plan since the last turn that could have told the agent so."""
    prompted = turn.session.messages.filter(delivered_at__isnull=False, turn__lt=turn)
    last = prompted.select_related("turn").last()
    since = last.turn.started_at if last and last.turn else turn.session.created_at
    changes = plan.revisions.filter(created_at__gt=since, number__gt=1)
    first = changes.exclude(source=Revision.Source.AGENT).first()
    if first is None:
        return []
    before = plan.revisions.filter(number__lt=first.number).latest("number")
    diff = difflib.unified_diff(
        markdown.lines_of(before.content), markdown.lines_of(plan.head.content), lineterm=""
    )
    text = limits.clip("\n".join(list(diff)[2:]), LONGEST_QUOTE)
    return [f"Someone else has changed the plan. Keep their changes, and read it again.\n\n{text}"]
