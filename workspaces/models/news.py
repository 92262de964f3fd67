"""What happened on a task, who should hear of it, and who is looking at it."""

from django.db import models
from django.urls import reverse

from workspaces.models.nodes import Node
from workspaces.models.people import User
from workspaces.models.tasks import Task


class Activity(models.Model):
    """A line of a task's history. `text` follows the actor's name, or stands alone without one."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="activity")
    actor = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    icon = models.CharField(max_length=20)
    text = models.TextField()
    url = models.CharField(max_length=2000, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "activity"

    def __str__(self) -> str:
        return self.text[:80]


class Notification(models.Model):
    """An item in a person's inbox."""

    class Kind(models.TextChoices):
        REVIEW_REQUEST = "review_request", "Review requested"
        REVIEW = "review"
        MENTION = "mention"
        REPLY = "reply"
        QUESTION = "question", "Agent question"
        FAILURE = "failure"
        FINISHED = "finished", "Turn finished"
        TASK = "task"

    LOOKS = {
        Kind.REVIEW_REQUEST: ("eye", "is-waiting"),
        Kind.REVIEW: ("diff", ""),
        Kind.MENTION: ("comment", "is-active"),
        Kind.REPLY: ("comment", ""),
        Kind.QUESTION: ("question", "is-waiting"),
        Kind.FAILURE: ("alert", "is-bad"),
        Kind.FINISHED: ("check", "is-ok"),
        Kind.TASK: ("ticket", ""),
    }

    user = models.ForeignKey(User, models.CASCADE, related_name="notifications")
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    title = models.TextField()
    excerpt = models.TextField(blank=True)
    url = models.CharField(max_length=2000)
    subject = models.CharField(
        max_length=100, blank=True, db_index=True, help_text="What settles or replaces it."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True, blank=True)
    mail_due_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["user", "read_at"], name="unread")]

    def __str__(self) -> str:
        return self.title[:80]

    def get_absolute_url(self) -> str:
        """Marks it read, and leads on to `url`."""
        return reverse("inbox-open", args=[self.pk])

    @property
    def icon(self) -> str:
        return self.LOOKS[self.Kind(self.kind)][0]

    @property
    def tone(self) -> str:
        return self.LOOKS[self.Kind(self.kind)][1]


class Presence(models.Model):
    """One visible page on a task, for as long as its socket is open."""

    channel = models.CharField(max_length=200, unique=True)
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    node = models.ForeignKey(Node, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Presence {self.pk}"

    @classmethod
    def on(cls, task: Task) -> "models.QuerySet[Presence]":
        """A node that has fallen silent could not say that its people left."""
        return cls.objects.filter(task=task, node__is_up=True)
