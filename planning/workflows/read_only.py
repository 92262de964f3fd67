"""What the workflows that run under the guard share."""

from django.urls import reverse

from planning.workflows import briefing
from planning.workflows.base import FOLDER, ISOLATED_AGENTS, PlannedWorkflow
from workspaces import attachments
from workspaces.agent import prompts
from workspaces.agent.workflows import ToolPolicy, describe_task
from workspaces.models import Project, Session, Turn, Workspace

TOOLS = (
    *("Read", "Glob", "Grep", "Write", "Edit"),
    *("AskUserQuestion", "Agent", "TaskCreate", "TaskUpdate"),
)


class ReadOnlyWorkflow(PlannedWorkflow):
    def prompt_for(self, project: Project) -> str:
        return self.prompt

    def page_url(self, session: Session) -> str:
        url = reverse("plan", args=[session.task_id])
        return f"{url}?session={session.pk}" if session.is_archived else url

    def record_url(self, session: Session) -> str:
        return reverse("guard-record", args=[session.pk])

    def prepare(self, turn: Turn, workspace: Workspace) -> ToolPolicy:
        folders = self.get_ready(turn, workspace)
        return ToolPolicy(TOOLS, ISOLATED_AGENTS, self.guard_hooks(), extra_folders=folders)

    def system_prompt(self, turn: Turn, workspace: Workspace) -> str:
        session = turn.session
        parts = [
            self.prompt_for(session.task.project),
            (FOLDER / "read_only.md").read_text(encoding="utf-8").strip(),
            self.describe_place(session, workspace),
            describe_task(session.task),
            attachments.for_prompt(session),
            briefing.approval_notes(session.task),
            prompts.repository_instructions(workspace),
        ]
        return "\n\n".join(filter(None, parts))


class ExploreWorkflow(ReadOnlyWorkflow):
    key = "explore"
    prompt_file = FOLDER / "explore.md"
