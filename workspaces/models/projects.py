import json
import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from workspaces import crypto
from workspaces.git.remotes import github_host
from workspaces.git.wrapper import Credential
from workspaces.models.nodes import Node
from workspaces.models.people import User

LOCAL_TRACKER, GITHUB_TRACKER = "local", "github"


class Role(models.TextChoices):
    REVIEWER = "reviewer"
    DEVELOPER = "developer"


class Project(models.Model):
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    name = models.CharField(max_length=100)
    key = models.CharField(max_length=10, unique=True, help_text="The BIL in BIL-42.")
    repository = models.CharField(max_length=2000, help_text="A path, or a URL to clone.")
    is_clone = models.BooleanField(help_text="Whether banto keeps its own copy of the repository.")
    node = models.ForeignKey(Node, models.PROTECT, related_name="projects")
    base_branch = models.CharField(max_length=255)
    has_remote = models.BooleanField(default=False)
    plan_folder = models.CharField(max_length=200, default="planning")
    model = models.CharField(max_length=200, blank=True)
    plan_instructions = models.TextField(blank=True, help_text="Added to the Plan prompt.")
    spending_cap = models.FloatField(null=True, blank=True, help_text="US dollars a session.")
    setup_script = models.TextField(blank=True, help_text="Run in each new worktree.")
    files_to_copy = models.JSONField(default=list, blank=True)
    encrypted_variables = models.TextField(blank=True, editable=False)
    required_approvals = models.PositiveSmallIntegerField(
        default=0, help_text="By people other than a plan's owner, before it can be final."
    )
    require_resolved_threads = models.BooleanField(default=False)
    tracker = models.CharField(max_length=50, default=LOCAL_TRACKER)
    tracker_target = models.CharField(
        max_length=200, blank=True, help_text="Where issues go, for a tracker other than GitHub."
    )
    remote_name = models.CharField(
        max_length=2000, blank=True, help_text="Origin's host and path, by which clones find it."
    )
    origin_repository = models.CharField(
        max_length=200, blank=True, help_text="The GitHub repository that origin points to."
    )
    github_repository = models.CharField(max_length=200, blank=True)
    encrypted_token = models.TextField(blank=True, editable=False)
    last_task_number = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("board", args=[self.pk])

    @property
    def git_dir(self) -> Path:
        """Where this node finds the repository."""
        if self.is_clone:
            return Path(settings.DATA_DIR, "repositories", f"{self.uid}.git")
        return Path(self.repository)

    @property
    def code_repository(self) -> str:
        """Where on GitHub a pushed branch turns up. Issues may go to another repository."""
        return (self.origin_repository or self.github_repository) if self.has_remote else ""

    @property
    def token(self) -> str:
        return crypto.decrypt(self.encrypted_token)

    @property
    def variables(self) -> dict[str, str]:
        """For the sessions that run commands."""
        return dict(json.loads(crypto.decrypt(self.encrypted_variables) or "{}"))

    @property
    def copy_source(self) -> Path:
        """Where `files_to_copy` are. A clone of banto's has no checkout to take them from."""
        return Path(settings.DATA_DIR, "files", self.key) if self.is_clone else self.git_dir

    @property
    def git_credential(self) -> Credential | None:
        token = self.token
        return Credential(github_host(settings.GITHUB_API_URL), token) if token else None


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role, default=Role.DEVELOPER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class AccessLink(models.Model):
    """An invitation to a project or, when it has a `user`, a reset of that person's password."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    role = models.CharField(max_length=20, choices=Role, blank=True)
    note = models.CharField(max_length=100, blank=True, help_text="Whom it is meant for.")
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{'Password reset' if self.user_id else 'Invitation'} {self.pk}"
