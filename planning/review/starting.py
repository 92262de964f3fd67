"""Approve and start: from a small plan straight to carrying it out, with no tickets."""

from django.db import transaction

from planning import plan_files
from planning.models import Plan
from planning.review import verdicts
from workspaces import access, tending
from workspaces.agent import sessions
from workspaces.errors import Conflict
from workspaces.models import Session, User

PROMPT = (
    "The plan is approved, and planning is over. You can now edit the worktree. Carry the plan out."
)


def approve_and_start(
    plan: Plan, *, by: User, revision: int, note: str = "", commit_plan: bool = True
) -> Session:
    task = plan.task
    access.require_trusted(by, task.project)
    plan_files.catch_up(plan)
    if not plan.path:  # It was imported, and its file must have a name before it can be withheld.
        tending.need_workspace(task)
        tending.request(task)
        tending.hurry(task)
    with transaction.atomic():
        plan.lock()
        if not plan.is_current:
            raise Conflict("This is not the task's current plan. Make it current first.")
        if not (commit_plan or plan.commits.exists()):
            workspace = tending.need_workspace(task)
            workspace.update(withheld_files=[*workspace.withheld_files, plan.path])
        verdicts.approve(plan, by=by, revision=revision, note=note)
        verdicts.make_final(plan, by=by, revision=revision)
        earlier = task.sessions.last()
        is_resting = (
            earlier
            and earlier.is_resting
            and not earlier.questions.filter(delivered_at=None).exists()
        )
        session = sessions.start(task, by=by, workflow="feature", prompt=PROMPT)
        if earlier and is_resting and plan.sessions.contains(earlier):
            session.update(
                conversation_id=earlier.conversation_id, conversation_cost=earlier.conversation_cost
            )
    return session
