"""A task's history."""

from workspaces import events, limits
from workspaces.models import Task, User


def record(task: Task, by: User | None, icon: str, text: str, *, url: str = "") -> None:
    """`text` goes on from the person's name: "moved it to Ready". With no person, a sentence."""
    task.activity.create(actor=by, icon=icon, text=limits.clip(text, 1000), url=url)
    events.publish(task, "activity.changed", board=False)
