import uuid

from django.db import models
from django.db.models import Q

from planning.models import Plan, Revision
from tickets.models.issues import Issue
from workspaces import nodes
from workspaces.models import Task, User
from workspaces.models.base import SharedRow


class Publication(SharedRow):
    """A person's confirmation of a preview. Only this lets a job write to a tracker."""

    class Push(models.TextChoices):
        WANTED = "wanted"
        REQUESTED = "requested"
        DONE = "done"

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="publications")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    tracker = models.CharField(max_length=50)
    target = models.CharField(max_length=200, blank=True)
    push = models.CharField(max_length=20, choices=Push, blank=True)
    confirmed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    claimed_by = models.CharField(
        max_length=32, blank=True, help_text="The node now working on it."
    )
    claimed_at = models.DateTimeField(null=True, blank=True, help_text="Renewed at every step.")
    stop_requested = models.BooleanField(default=False)
    resume_at = models.DateTimeField(null=True, blank=True)
    waiting_for = models.CharField(max_length=200, blank=True)
    warning = models.TextField(blank=True)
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
    """One unit of a plan: first a proposal, then a card and an issue.

    One ticket of each plan stands for the plan itself. It is the parent issue, if that is wanted,
    and its `revision` is the one that the plan's tickets were last brought up to.
    """

    class Outcome(models.TextChoices):
        CREATED = "Created"
        UPDATED = "Updated"
        CLOSED = "Closed"

    class State(models.TextChoices):
        DRAFT = "draft"
        PUBLISHING = "publishing"
        UNKNOWN = "unknown"
        PUBLISHED = "published"
        FAILED = "failed"

    WAITING = (State.PUBLISHING, State.UNKNOWN)

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="tickets")
    key = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    is_parent = models.BooleanField(default=False)
    position = models.PositiveIntegerField(default=0)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    lines = models.JSONField(
        default=list, blank=True, help_text="Where the parts that it quotes begin in `revision`."
    )

    title = models.CharField(max_length=256)
    description = models.TextField(blank=True)
    labels = models.JSONField(default=list, blank=True)
    assignees = models.JSONField(default=list, blank=True)
    milestone = models.CharField(max_length=255, blank=True)
    blockers = models.ManyToManyField("self", symmetrical=False, blank=True, related_name="blocks")
    included = models.BooleanField(default=True)
    edited = models.JSONField(
        default=list, blank=True, help_text="The fields that a person set, which proposals keep."
    )
    is_outlined = models.BooleanField(
        default=False, help_text="Its blockers follow the plan's words, since nobody named any."
    )

    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    publication = models.ForeignKey(
        Publication, models.SET_NULL, null=True, blank=True, related_name="tickets"
    )
    wants_closing = models.BooleanField(default=False)
    outcome = models.CharField(
        max_length=20, choices=Outcome, blank=True, help_text="Of its last publication."
    )
    problem = models.TextField(blank=True)
    sent = models.JSONField(default=dict, blank=True, help_text="The substance last published.")
    links = models.JSONField(
        default=dict, blank=True, help_text="For each link tried, whether the tracker has it."
    )
    issue = models.OneToOneField(
        Issue, models.SET_NULL, null=True, blank=True, related_name="ticket"
    )
    card = models.OneToOneField(Task, models.SET_NULL, null=True, blank=True, related_name="ticket")

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(fields=["plan"], condition=Q(is_parent=True), name="one_parent")
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def marker(self) -> str:
        return f"<!-- banto:{self.key} -->"

    @property
    def known_issue(self) -> Issue | None:
        return self.issue if self.issue and self.issue.number else None

    @property
    def is_published(self) -> bool:
        return bool(self.card_id or self.known_issue)

    @property
    def is_only_proposed(self) -> bool:
        """Nothing exists for it, or could, outside the preview."""
        return not (self.card_id or self.issue_id)

    @property
    def reference(self) -> str:
        if issue := self.known_issue:
            return f"#{issue.number}"
        return self.card.key if self.card else ""

    @property
    def url(self) -> str:
        if issue := self.known_issue:
            return issue.url
        return nodes.public_url(self.card.get_absolute_url()) if self.card else ""


class Amendment(models.Model):
    """A change to the plan under a ticket that someone had already started."""

    card = models.ForeignKey(Task, models.CASCADE, related_name="amendments")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    patch = models.TextField(blank=True, help_text="Empty when its section left the plan.")
    created_at = models.DateTimeField(auto_now_add=True)
    cleared_at = models.DateTimeField(
        null=True, blank=True, help_text="When someone who may run commands saw it."
    )
    seen_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Amendment {self.pk}"
