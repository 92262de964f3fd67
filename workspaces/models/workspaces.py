from pathlib import Path

from django.db import models

from workspaces.models.base import SharedRow
from workspaces.models.nodes import Node
from workspaces.models.people import User
from workspaces.models.tasks import Task


class Workspace(SharedRow):
    """A task's branch and worktree, one for the task's whole life."""

    class State(models.TextChoices):
        NEW = "new"
        READY = "ready"
        REMOVED = "removed"

    task = models.OneToOneField(Task, models.CASCADE, related_name="workspace")
    node = models.ForeignKey(Node, models.PROTECT, related_name="workspaces")
    state = models.CharField(max_length=20, choices=State, default=State.NEW)
    start_branch = models.CharField(max_length=255, blank=True, help_text="Blank for the base.")
    start_commit = models.CharField(max_length=64, blank=True)
    branch = models.CharField(max_length=255, blank=True)
    path = models.CharField(max_length=2000, blank=True)
    checkouts = models.PositiveIntegerField(default=0, help_text="How often it has been made.")
    saved_ref = models.CharField(max_length=255, blank=True, help_text="Work to bring back.")
    prepared_checkout = models.PositiveIntegerField(default=0, help_text="The last to be set up.")
    copied_files = models.JSONField(default=list, blank=True, help_text="Such as .env.")
    withheld_files = models.JSONField(default=list, blank=True, help_text="Plans not to commit.")
    keeps_branch = models.BooleanField(default=False, help_text="With no remote, it is the result.")
    update_wanted_by = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    warning = models.TextField(blank=True)
    error = models.TextField(blank=True)

    push_wanted_by = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    pushed_at = models.DateTimeField(null=True, blank=True)
    push_error = models.TextField(blank=True)
    clean_up_wanted = models.BooleanField(default=False, help_text="Though its task is open.")
    disk_bytes = models.PositiveBigIntegerField(default=0)
    measured_at = models.DateTimeField(null=True, blank=True)

    # The disk lags behind the rows while `requested` is ahead. See workspaces/tending.py.
    requested = models.PositiveIntegerField(default=0)
    tended = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.branch or f"Workspace {self.pk}"

    @property
    def folder(self) -> Path:
        return Path(self.path)

    @property
    def private_files(self) -> list[str]:
        """Those that belong in no diff and no commit."""
        return [*self.copied_files, *self.withheld_files]

    @property
    def is_ready(self) -> bool:
        return self.state == self.State.READY

    @property
    def is_busy(self) -> bool:
        return self.requested > self.tended
