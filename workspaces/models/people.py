from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models

from workspaces import crypto


class User(AbstractUser):
    """A person. A superuser is what the manual calls an admin."""

    may_run_commands = models.BooleanField(
        default=False,
        help_text=(
            "Lets this person cause commands to run as the server's user, such as a repository's "
            "push hooks. That is full trust in this installation and everything it can reach."
        ),
    )

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.is_staff = self.is_superuser  # Admins, and only they, use the admin panel.
        super().save(*args, **kwargs)

    @property
    def can_run_commands(self) -> bool:
        return self.is_superuser or self.may_run_commands

    @property
    def git_identity(self) -> tuple[str, str]:
        return self.get_full_name() or self.username, self.email or f"{self.username}@banto.invalid"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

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
        return User.objects.filter(is_active=True, api_tokens__digest=crypto.digest(token)).first()
