import uuid

from django.db import models
from django.urls import reverse

from workspaces.models.people import User
from workspaces.models.projects import Project


class Label(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="labels")
    name = models.CharField(max_length=50)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_label")]

    def __str__(self) -> str:
        return self.name


class Task(models.Model):
    """A card on the board."""

    class Status(models.TextChoices):
        BACKLOG = "backlog"
        PLANNING = "planning"
        REVIEW = "review", "In review"
        READY = "ready"
        DOING = "doing", "In progress"
        DONE = "done"

    project = models.ForeignKey(Project, models.PROTECT, related_name="tasks")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=500)
    description = models.TextField(blank=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.BACKLOG)
    position = models.BigIntegerField(default=0, help_text="In its column, lowest first.")
    assignee = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="children"
    )
    blockers = models.ManyToManyField("self", symmetrical=False, blank=True, related_name="blocks")
    labels = models.ManyToManyField(Label, blank=True, related_name="tasks")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # A deleted task keeps its row: issues link to its plans, and its saved work can come back.
    deleted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_number")]
        indexes = [models.Index(fields=["project", "status", "position"], name="column_order")]

    def __str__(self) -> str:
        return f"{self.key} {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.pk])

    @property
    def key(self) -> str:
        return f"{self.project.key}-{self.number}"

    @property
    def is_closed(self) -> bool:
        return self.status == self.Status.DONE or self.deleted_at is not None

    def lock(self) -> None:
        """Reload, and keep other writers to this task out until the transaction ends."""
        self.refresh_from_db(from_queryset=Task.objects.select_for_update())


class Attachment(models.Model):
    """An image that a description or a message links to. A row, so that any node can serve it."""

    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=100)
    format = models.CharField(max_length=4)
    data = models.BinaryField()
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.uid])

    @property
    def markdown(self) -> str:
        return f"![{self.name}]({self.get_absolute_url()})"
