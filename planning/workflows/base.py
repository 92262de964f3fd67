"""What every workflow shares: each has a plan, which is watched and can be reviewed."""

from collections.abc import Mapping
from pathlib import Path

from django.urls import reverse

from planning import plan_files
from planning.guard import decisions
from planning.models import Plan
from planning.review import feedback
from planning.watcher import watcher
from planning.workflows import briefing
from workspaces import attachments
from workspaces.agent.workflows import ToolCall, Workflow
from workspaces.errors import Refused
from workspaces.models import Session, Turn, Workspace

FOLDER = Path(__file__).parent
# An isolated subagent makes a branch and a worktree with no further hook call.
ISOLATED_AGENTS = ("Agent(isolation:worktree)", "Agent(isolation:remote)")


class PlannedWorkflow(Workflow):
    def place_plan(self, plan: Plan, session: Session, workspace: Workspace) -> None:
        """Give the session's plan its path, before every turn."""
        plan.update(path=str(session.folder / "plan.md"))

    def begin(self, session: Session, choices: Mapping[str, str]) -> None:
        session.plans.create(task=session.task, owner=session.started_by, in_worktree=False)

    def get_ready(self, turn: Turn, workspace: Workspace) -> list[Path]:
        """Put the plan and the images on disk. Returns the folders that the CLI must be shown."""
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
        if not session.is_terminal:
            feedback.hand_to(turn, plan)
        watcher.refresh()
        attachments.lay_out(session)
        # This opens a whole folder to the CLI. The guard narrows it to the one file.
        return [
            attachments.folder_of(session.task),
            *([] if plan.in_worktree else [session.folder]),
        ]

    def guard_hooks(self) -> dict[str, str]:
        return {
            "PreToolUse": reverse("hook-pre-tool-use"),
            "UserPromptSubmit": reverse("hook-user-prompt-submit"),
        }

    def describe_place(self, session: Session, workspace: Workspace) -> str:
        return (
            "# Where you are\n\n"
            f"- The repository: {workspace.folder}, on branch {workspace.branch}\n"
            f"- The plan file: {workspace.folder / session.plan_file_path}\n"
            f"- Messages are from {session.started_by} unless they name someone else."
        )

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
