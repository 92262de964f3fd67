"""The workflows that carry work out, with the person's own Claude Code."""

from collections.abc import Mapping

from django.urls import reverse

from planning import plans
from planning.models import Revision
from planning.workflows import briefing
from planning.workflows.base import FOLDER, ISOLATED_AGENTS, PlannedWorkflow
from workspaces import attachments, plugins, tasks
from workspaces.agent.workflows import ToolPolicy, describe_task
from workspaces.models import Session, Task, Turn, Workspace

# These would leave the worktree or the turn, or wait on a dialog that the chat does not have.
OUT_OF_PLACE = (
    *("EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree"),
    *("CronCreate", "CronDelete", "CronList", "ScheduleWakeup", "Monitor"),
)
NOT_STARTED = (Task.Status.BACKLOG, Task.Status.PLANNING, Task.Status.REVIEW, Task.Status.READY)


class WorkingWorkflow(PlannedWorkflow):
    runs_commands = True

    def page_url(self, session: Session) -> str:
        return reverse("session-work", args=[session.pk])

    def record_url(self, session: Session) -> str:
        return ""

    def briefing(self, task: Task) -> str:
        given = [text for offer in plugins.briefings if (text := offer(task))]
        notes = briefing.approval_notes(task, with_parent=not given)
        return "\n\n".join(filter(None, [describe_task(task), *given, notes]))

    def begin(self, session: Session, choices: Mapping[str, str]) -> None:
        super().begin(session, choices)
        tasks.advance(
            session.task, Task.Status.DOING, only_from=NOT_STARTED, because="work started"
        )

    def prepare(self, turn: Turn, workspace: Workspace) -> ToolPolicy:
        folders = self.get_ready(turn, workspace)
        return ToolPolicy(
            None, (*ISOLATED_AGENTS, *OUT_OF_PLACE), self.guard_hooks(), extra_folders=folders
        )

    def system_prompt(self, turn: Turn, workspace: Workspace) -> str:
        session = turn.session
        shared = (FOLDER / "working.md").read_text(encoding="utf-8").strip()
        return "\n\n".join(
            filter(
                None,
                [
                    self.prompt,
                    shared,
                    self.describe_place(session, workspace),
                    *self.given(session),
                ],
            )
        )

    def given(self, session: Session) -> list[str]:
        return [session.briefing, self._agreed_plan(session), attachments.for_prompt(session)]

    def _agreed_plan(self, session: Session) -> str:
        """As it stood when the session was started: a later one has not been seen and sent."""
        final = _final_revision(session.task)
        copy = attachments.folder_of(session.task) / f"final-plan-{session.pk}.md"
        if final and not copy.exists() and not session.messages.exclude(delivered_at=None).exists():
            copy.write_text(final.content, encoding="utf-8")
        return (
            f"# The agreed plan\n\nRead the whole of it before you start: {copy}"
            if copy.exists()
            else ""
        )


class FeatureWorkflow(WorkingWorkflow):
    key = "feature"
    prompt_file = FOLDER / "feature.md"


class BugfixWorkflow(WorkingWorkflow):
    key = "bugfix"
    prompt_file = FOLDER / "bugfix.md"


def _final_revision(task: Task) -> Revision | None:
    found = (plans.current(one) for one in (task, task.parent) if one)
    return next((plan.final for plan in found if plan and plan.final), None)
