from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from workspaces import crypto


class User(AbstractUser):
    """A person. A superuser is what the manual calls an admin."""

    may_run_commands = models.BooleanField(
        default=False,
        help_text=(
            "Lets this person start Feature, Bugfix and Terminal sessions, and otherwise cause "
            "commands to run as the server's user. That is full trust in this installation and "
            "everything it can reach."
        ),
    )

    encrypted_github_token = models.TextField(blank=True, editable=False)
    wants_email = models.BooleanField(default=True, help_text="A copy of each inbox item.")

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.is_staff = self.is_superuser  # Admins, and only they, use the admin panel.
        super().save(*args, **kwargs)

    @property
    def can_run_commands(self) -> bool:
        return self.is_superuser or self.may_run_commands

    @property
    def github_token(self) -> str:
        return crypto.decrypt(self.encrypted_github_token)

    @property
    def git_identity(self) -> tuple[str, str]:
        return self.get_full_name() or self.username, self.email or f"{self.username}@banto.invalid"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True, blank=True, editable=False)

    class Meta:
        ordering = ["id"]
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, *, name: str) -> str:
        """Store a new token's hash, and return the token for its only showing."""
        token = crypto.new_token("banto")
        cls.objects.create(user=user, name=name, digest=crypto.digest(token))
        return token

    @staticmethod
    def user_for(token: str) -> User | None:
        valid = ApiToken.objects.filter(user__is_active=True, digest=crypto.digest(token))
        found = valid.select_related("user").first()
        # Only the day is kept, so that reading with a token is not a write each time.
        if found and found.used_on != timezone.localdate():
            ApiToken.objects.filter(pk=found.pk).update(used_on=timezone.localdate())
        return found.user if found else None
