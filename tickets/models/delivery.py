"""From a task's changes to a merged pull request."""

from django.db import models
from django.utils import timezone

from workspaces.models import Task, User
from workspaces.models.base import SharedRow


class LineComment(SharedRow):
    """On lines of the task's diff. Private until it is submitted."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="line_comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    path = models.TextField()
    is_removed = models.BooleanField(default=False, help_text="Its lines count in the base.")
    start_line = models.PositiveIntegerField()
    end_line = models.PositiveIntegerField()
    quote = models.TextField(blank=True)
    body = models.TextField()
    is_pending = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Line comment {self.pk}"


class Delivery(SharedRow):
    """One press of the button that commits, pushes and opens the pull request."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="deliveries")
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    title = models.CharField(max_length=256)
    step = models.CharField(max_length=100, default="Waiting")
    error = models.TextField(blank=True)
    output = models.TextField(blank=True, help_text="Of a hook that failed.")
    commit = models.CharField(max_length=64, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return f"Delivery {self.pk}"


class PullRequest(SharedRow):
    class State(models.TextChoices):
        OPEN = "open"
        DRAFT = "draft"
        MERGED = "merged"
        CLOSED = "closed"

    LIVE = (State.OPEN, State.DRAFT)

    task = models.ForeignKey(Task, models.CASCADE, related_name="pull_requests")
    repository = models.CharField(max_length=200)
    number = models.PositiveBigIntegerField()
    url = models.CharField(max_length=2000)
    is_plan_only = models.BooleanField(default=False, help_text="Merging it finishes nothing.")
    opened_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.OPEN)
    checks = models.CharField(max_length=20, blank=True, help_text="pending, passing or failing.")
    feedback = models.JSONField(default=list, blank=True, help_text="Failed checks and comments.")
    addressed = models.JSONField(default=list, blank=True, help_text="The keys of those sent on.")
    finishes_task = models.BooleanField(default=False, help_text="Once its agent has stopped.")
    answers = models.JSONField(
        default=dict, blank=True, help_text="GitHub's last, with their tags."
    )
    due_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["task", "repository", "number"], name="one_pull_request"
            )
        ]

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def is_live(self) -> bool:
        return self.state in self.LIVE

    @property
    def unaddressed(self) -> list[dict[str, str]]:
        return [item for item in self.feedback if item["key"] not in self.addressed]
