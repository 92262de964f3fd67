"""What banto knows of things that live in a tracker."""

from django.db import models
from django.utils import timezone

from tickets.text import issue_text
from tickets.trackers.base import RemoteRef
from workspaces.models import Project, Task
from workspaces.models.base import SharedRow


class Issue(SharedRow):
    """Stored before it is sent. Without a number, it may or may not exist in the tracker."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="issues")
    tracker = models.CharField(max_length=50)
    target = models.CharField(max_length=200, help_text="Such as the GitHub repository.")
    number = models.PositiveBigIntegerField(null=True, blank=True)
    tracker_id = models.CharField(max_length=100, blank=True)
    url = models.CharField(max_length=2000, blank=True)
    card = models.ForeignKey(Task, models.SET_NULL, null=True, blank=True, related_name="issues")
    first_sent_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(default=timezone.now)

    # As the tracker last showed it.
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    is_open = models.BooleanField(default=True)
    updated_at = models.DateTimeField(null=True, blank=True)
    finishes_card = models.BooleanField(default=False, help_text="Once its agent has stopped.")

    own_texts = models.JSONField(
        default=list,
        blank=True,
        help_text="Each [title, body] that banto may have left there. Any other is someone's edit.",
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "tracker", "target", "number"], name="one_issue"
            )
        ]

    def __str__(self) -> str:
        return f"{self.target}#{self.number or '?'}"

    @property
    def ref(self) -> RemoteRef:
        assert self.number is not None
        return RemoteRef(self.target, self.number, self.tracker_id)

    @property
    def is_edited(self) -> bool:
        return bool(self.number and self.own_texts) and not any(
            title == self.title and issue_text.is_same(body, self.body)
            for title, body in self.own_texts
        )


class Watch(SharedRow):
    """How far polling one target for changed issues has come."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="watches")
    tracker = models.CharField(max_length=50)
    target = models.CharField(max_length=200)
    since = models.DateTimeField(default=timezone.now)
    etag = models.CharField(max_length=300, blank=True)
    due_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "watches"
        constraints = [
            models.UniqueConstraint(fields=["project", "tracker", "target"], name="one_watch")
        ]

    def __str__(self) -> str:
        return self.target
