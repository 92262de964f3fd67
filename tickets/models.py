import uuid

from django.db import models
from django.db.models import Q

from planning.models import Plan, Revision
from workspaces.models import Task, User
from workspaces.models.base import SharedRow


class Publication(SharedRow):
    """A person's confirmation of a preview. Only this lets a job create issues."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="publications")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    repository = models.CharField(max_length=200, blank=True, help_text="Blank for cards only.")
    confirmed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    claimed_by = models.CharField(
        max_length=32, blank=True, help_text="The node now working on it."
    )
    resume_at = models.DateTimeField(null=True, blank=True)
    waiting_for = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["plan"], condition=Q(finished_at=None), name="one_publication_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Publication {self.pk}"


class Ticket(SharedRow):
    """One unit of a plan: first a proposal, then an issue and a card."""

    class State(models.TextChoices):
        DRAFT = "draft"
        PUBLISHING = "publishing"
        UNKNOWN = "unknown"
        PUBLISHED = "published"
        FAILED = "failed"

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="tickets")
    key = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    position = models.PositiveIntegerField()
    title = models.CharField(max_length=256)
    section = models.TextField(blank=True, help_text="The plan heading that the issue quotes.")
    section_twin = models.PositiveIntegerField(
        default=0, help_text="How many headings with the same text come before it."
    )
    description = models.TextField(blank=True)
    labels = models.JSONField(default=list, blank=True)
    milestone = models.CharField(max_length=255, blank=True)
    is_edited = models.BooleanField(default=False, help_text="By a person, so proposals keep it.")
    included = models.BooleanField(default=True)

    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    publication = models.ForeignKey(
        Publication, models.SET_NULL, null=True, blank=True, related_name="tickets"
    )
    sent_at = models.DateTimeField(
        null=True, blank=True, help_text="Set while an issue for it may exist unknown to banto."
    )
    sent_body = models.TextField(blank=True)
    repository = models.CharField(max_length=200, blank=True, help_text="Where it was sent.")
    number = models.PositiveIntegerField(null=True, blank=True)
    url = models.CharField(max_length=2000, blank=True)
    issue_id = models.CharField(max_length=100, blank=True, help_text="The tracker's own id.")
    problem = models.TextField(blank=True)
    card = models.OneToOneField(Task, models.SET_NULL, null=True, blank=True, related_name="ticket")

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.title

    @property
    def marker(self) -> str:
        return f"<!-- banto:{self.key} -->"

    @property
    def is_published(self) -> bool:
        return self.state == self.State.PUBLISHED

    @property
    def is_editable(self) -> bool:
        return self.state in (self.State.DRAFT, self.State.FAILED) and self.sent_at is None

    @property
    def reference(self) -> str:
        return f"#{self.number}" if self.repository or not self.card else self.card.key
