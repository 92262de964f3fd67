from collections.abc import Mapping

from django.db import transaction

from planning import plan_files, plans, revisions
from planning.models import Plan, Revision
from planning.repository import is_plan_path
from planning.workflows.base import FOLDER
from planning.workflows.read_only import ReadOnlyWorkflow
from workspaces import files, limits, tasks
from workspaces.agent.workflows import ToolPolicy
from workspaces.errors import Refused
from workspaces.models import Project, Session, Task, Turn, Workspace

FRESH = "new"


class PlanWorkflow(ReadOnlyWorkflow):
    key = "plan"
    prompt_file = FOLDER / "plan.md"
    choices_template = "planning/_plan_choice.html"

    def prompt_for(self, project: Project) -> str:
        own = project.plan_instructions
        return (
            f"{self.prompt}\n\n# This team's own rules for plans\n\n{own}" if own else self.prompt
        )

    def begin(self, session: Session, choices: Mapping[str, str]) -> None:
        task = session.task
        plan = _chosen_plan(task, choices.get("plan_file", ""), session)
        plan.sessions.add(session)
        session.update(plan_file_path=plan.path)
        earlier = (Task.Status.BACKLOG, Task.Status.READY)
        tasks.advance(task, Task.Status.PLANNING, only_from=earlier, because="planning started")

    @transaction.atomic
    def place_plan(self, plan: Plan, session: Session, workspace: Workspace) -> None:
        if not plan.path:
            plan_files.give_path(plan, workspace)
            if plan.latest is None:
                revisions.add(plan, f"# {session.task.title}\n", source=Revision.Source.BANTO)

    def prepare(self, turn: Turn, workspace: Workspace) -> ToolPolicy:
        policy = super().prepare(turn, workspace)
        plan = turn.session.plans.get()
        if plan.latest is None:
            raise Refused(
                f"{plan.path} is not on this task's branch, or is empty. Start a new session, and "
                "choose another plan or a fresh one."
            )
        if not turn.session.conversation_id:
            plans.make_current(plan)
        return policy


def _chosen_plan(task: Task, choice: str, session: Session) -> Plan:
    """With no choice, the session goes on with the task's current plan."""
    if not choice and (current := plans.current(task)) and current.is_for_the_repository:
        return current
    if choice in ("", FRESH):
        return Plan.objects.create(task=task, owner=session.started_by)
    path = files.clean_path(limits.one_line(choice, "The plan's path", longest=1000))
    if known := task.plans.filter(path=path).first():
        return known
    if not is_plan_path(path, task.project):
        raise Refused(f"A plan to continue must be a .md file in {task.project.plan_folder}/.")
    return Plan.objects.create(task=task, owner=session.started_by, path=path)
