from collections.abc import Mapping

from planning.models import Plan
from planning.workflows.read_only import FOLDER, ReadOnlyWorkflow
from workspaces.models import Session, Workspace


class ExploreWorkflow(ReadOnlyWorkflow):
    key = "explore"
    prompt_file = FOLDER / "explore.md"

    def begin(self, session: Session, choices: Mapping[str, str]) -> None:
        session.plans.create(task=session.task, owner=session.started_by, in_worktree=False)

    def place_plan(self, plan: Plan, session: Session, workspace: Workspace) -> None:
        plan.update(path=str(session.folder / "plan.md"))
