from collections.abc import Mapping

from django.urls import reverse

from planning.models import Plan
from planning.models.plans import TERMINAL_FOLDER, TERMINAL_PLAN
from planning.workflows.base import FOLDER
from planning.workflows.working import WorkingWorkflow
from workspaces import files, tasks
from workspaces.agent.workflows import ToolPolicy
from workspaces.models import Session, Task, Turn, Workspace

EVENTS = ("UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop")


class TerminalWorkflow(WorkingWorkflow):
    key = "terminal"
    prompt_file = FOLDER / "terminal.md"
    is_terminal = True

    def begin(self, session: Session, choices: Mapping[str, str]) -> None:
        task = session.task
        plan, _ = task.plans.get_or_create(
            path=TERMINAL_PLAN, defaults={"owner": session.started_by}
        )
        plan.sessions.add(session)
        plan.update(twin_path="", in_twin=None)
        session.update(plan_file_path=plan.path)
        tasks.advance(
            task, Task.Status.PLANNING, only_from=[Task.Status.BACKLOG], because="planning started"
        )
        tasks.advance(
            task, Task.Status.DOING, only_from=[Task.Status.READY], because="work started"
        )

    def place_plan(self, plan: Plan, session: Session, workspace: Workspace) -> None:
        # The folder ignores itself, so nothing is written to the repository's configuration.
        files.write(workspace.folder, ".banto/.gitignore", b"*\n")
        files.write(workspace.folder, f"{TERMINAL_FOLDER}/.gitignore", b"*\n")

    def prepare(self, turn: Turn, workspace: Workspace) -> ToolPolicy:
        # As rules, since adding a folder makes the CLI ask whether to trust it.
        readable = [f"Read(/{folder}/**)" for folder in self.get_ready(turn, workspace)]
        return ToolPolicy(
            tools=None,
            disallowed_tools=(),
            hooks=dict.fromkeys(EVENTS, reverse("hook-terminal")),
            # These hooks only report, and the person at the terminal is the guard.
            fails_closed=False,
            settings={"plansDirectory": TERMINAL_FOLDER, "permissions": {"allow": readable}},
        )

    def system_prompt(self, turn: Turn, workspace: Workspace) -> str:
        return "\n\n".join(filter(None, [self.prompt, *self.given(turn.session)]))
