from pathlib import PurePosixPath

from django.db import models
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from workspaces import drawing, prepared
from workspaces.models import Session, Task, Turn, User
from workspaces.models.base import SharedRow

TERMINAL_FOLDER = ".banto/plans"
TERMINAL_PLAN = f"{TERMINAL_FOLDER}/plan.md"


class Plan(SharedRow):
    """A markdown document. The file is its working copy, and its history is its revisions."""

    class Status(models.TextChoices):
        DRAFT = "draft"
        REVIEW = "review", "In review"
        APPROVED = "approved"
        FINAL = "final"

    task = models.ForeignKey(Task, models.CASCADE, related_name="plans")
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    sessions = models.ManyToManyField(Session, blank=True, related_name="plans")
    is_current = models.BooleanField(default=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT)
    title = models.CharField(max_length=600, blank=True)
    latest = models.ForeignKey("Revision", models.SET_NULL, null=True, blank=True, related_name="+")
    final = models.ForeignKey(
        "Revision",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The last revision to be finalized, which tickets follow.",
    )

    finalized_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    content_number = models.PositiveIntegerField(
        default=1, help_text="The last revision to change the content. Older approvals are stale."
    )

    named_files = models.JSONField(default=list, blank=True)
    file_facts = models.JSONField(default=dict, blank=True, help_text="From the repository.")
    base_commit = models.CharField(max_length=64, blank=True, help_text="The base when it began.")
    fetched_at = models.DateTimeField(null=True, blank=True)

    in_worktree = models.BooleanField(default=True, help_text="Else in its session's folder.")
    path = models.CharField(
        max_length=2000, blank=True, help_text="Blank until it has a file. It never changes."
    )
    on_disk = models.ForeignKey(
        "Revision",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="What the file last held. If that is not the latest, a write is due.",
    )
    checkout = models.PositiveIntegerField(default=0, help_text="The one that held it then.")
    file_stamp = models.CharField(max_length=100, blank=True)
    file_problem = models.TextField(blank=True)
    editor = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Who last said that they had its file open.",
    )
    editor_until = models.DateTimeField(null=True, blank=True)
    twin_path = models.CharField(
        max_length=2000, blank=True, help_text="Claude Code's own file for it."
    )
    in_twin = models.ForeignKey(
        "Revision", models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["task"], condition=Q(is_current=True), name="one_current_plan"
            ),
            models.UniqueConstraint(
                fields=["task", "path"], condition=~Q(path=""), name="one_plan_a_file"
            ),
        ]

    def __str__(self) -> str:
        return self.title or f"Plan {self.pk}"

    def get_absolute_url(self) -> str:
        return f"{reverse('plan', args=[self.task_id])}?plan={self.pk}"

    @property
    def head(self) -> "Revision":
        """The latest revision. A plan is shown nowhere until it has one."""
        assert self.latest is not None
        return self.latest

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def is_for_the_repository(self) -> bool:
        return self.in_worktree and self.path != TERMINAL_PLAN

    @property
    def is_final(self) -> bool:
        return self.status == self.Status.FINAL

    @property
    def is_blank(self) -> bool:
        """Whether it is still only the heading that banto started it with."""
        return self.head.number == 1 and self.head.source == Revision.Source.BANTO

    @property
    def present_editor(self) -> User | None:
        return self.editor if self.editor_until and self.editor_until > timezone.now() else None

    @property
    def is_from_elsewhere(self) -> bool:
        """Whether its agent is a person's own Claude Code."""
        return hasattr(self, "conversation")

    @drawing.shared
    @prepared.rows
    def all_sessions(self) -> QuerySet[Session]:
        return self.sessions.all()

    @property
    def commanding_session(self) -> Session | None:
        """The last of its sessions that runs commands, ended or not."""
        return next((one for one in reversed(self.all_sessions()) if one.runs_commands), None)

    def lock(self) -> None:
        """Reload under the task's lock, which orders every change to its plans."""
        task = self.task
        task.lock()
        self.refresh_from_db()
        self.task = task


class Revision(models.Model):
    """One settled state of a plan. Never changed once stored."""

    class Source(models.TextChoices):
        AGENT = "agent", "by the agent"
        PERSON = "person", "by a person"
        DISK = "disk", "edited on disk"
        REPOSITORY = "repository", "from the repository"
        BANTO = "banto", "by banto"

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    content = models.TextField()
    source = models.CharField(max_length=20, choices=Source)
    author = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["plan", "number"], name="one_revision")]
        indexes = [models.Index(fields=["plan", "turn"], name="rounds_of_a_plan")]

    def __str__(self) -> str:
        return f"Revision {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("revision", args=[self.plan_id, self.number])


class PlanCommit(SharedRow):
    """A revision that belongs on the task's branch. `sha` is blank until its node commits it."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="commits")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    message = models.TextField()
    sha = models.CharField(max_length=64, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.sha or "Not committed yet"

    @property
    def is_pushed(self) -> bool:
        pushed_at = self.plan.task.workspace.pushed_at
        return bool(self.sha and pushed_at and pushed_at > self.created_at)

    @property
    def can_be_pushed(self) -> bool:
        task = self.plan.task
        is_possible = task.project.has_remote and not task.is_closed
        return is_possible and not self.is_pushed and not task.workspace.push_wanted_by_id


class Reading(models.Model):
    """The last revision of a plan that a person has had in front of them."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="readings")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["plan", "user"], name="one_reading")]

    def __str__(self) -> str:
        return f"Reading {self.pk}"
