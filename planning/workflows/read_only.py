"""What the workflows that run under the guard share."""

from abc import abstractmethod
from pathlib import Path

from django.urls import reverse

from planning import plan_files
from planning.guard import decisions
from planning.models import Plan
from planning.review import feedback
from planning.watcher import watcher
from planning.workflows import briefing
from workspaces import attachments
from workspaces.agent import prompts
from workspaces.agent.workflows import ToolCall, ToolPolicy, Workflow, describe_task
from workspaces.errors import Refused
from workspaces.models import Project, Session, Turn, Workspace

FOLDER = Path(__file__).parent
TOOLS = (
    *("Read", "Glob", "Grep", "Write", "Edit"),
    *("AskUserQuestion", "Agent", "TaskCreate", "TaskUpdate"),
)
# An isolated subagent makes a branch and a worktree with no further hook call.
DISALLOWED_TOOLS = ("Agent(isolation:worktree)", "Agent(isolation:remote)")


class ReadOnlyWorkflow(Workflow):
    @abstractmethod
    def place_plan(self, plan: Plan, session: Session, workspace: Workspace) -> None:
        """Give the session's plan its path, before every turn."""

    def prompt_for(self, project: Project) -> str:
        return self.prompt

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
        feedback.hand_to(turn, plan)
        watcher.refresh()
        attachments.lay_out(session)
        return ToolPolicy(
            tools=TOOLS,
            disallowed_tools=DISALLOWED_TOOLS,
            hooks={
                "PreToolUse": reverse("hook-pre-tool-use"),
                "UserPromptSubmit": reverse("hook-user-prompt-submit"),
            },
            # This opens a whole folder to the CLI. The guard narrows it to the one file.
            extra_folders=[
                attachments.folder_of(session.task),
                *([] if plan.in_worktree else [session.folder]),
            ],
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
            self.prompt_for(session.task.project),
            (FOLDER / "read_only.md").read_text(encoding="utf-8").strip(),
            place,
            describe_task(session.task),
            attachments.for_prompt(session),
            briefing.approval_notes(session.task),
            prompts.repository_instructions(workspace),
        ]
        return "\n\n".join(filter(None, parts))

    def notes(self, turn: Turn, *, fresh: bool) -> list[str]:
        plan = turn.session.plans.get()
        if plan.latest is None:
            return []
        if fresh:
            return briefing.for_fresh_conversation(plan)
        return briefing.changes_by_others(plan, turn)

    def after_tool(self, turn: Turn, call: ToolCall, *, failed: bool) -> str:
        return decisions.settle(turn, call, failed=failed)

    def finish(self, turn: Turn) -> None:
        decisions.sync_plan(turn)
