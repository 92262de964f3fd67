from datetime import timedelta

from django.db import models
from django.utils import timezone

from planning.models.plans import Plan
from workspaces.models.base import SharedRow

SILENCE = timedelta(seconds=20)


class Conversation(SharedRow):
    """A person's own Claude Code, on their machine, which sends its plan here for review."""

    plan = models.OneToOneField(Plan, models.CASCADE, related_name="conversation")
    key = models.CharField(max_length=100, db_index=True, help_text="Claude Code's session id.")
    sent_digest = models.CharField(max_length=64, blank=True, help_text="Of its last plan.")
    feedback = models.TextField(blank=True, help_text="Repeated until the agent asks again.")
    asked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.key

    @property
    def is_waiting(self) -> bool:
        return self.asked_at is not None and self.asked_at > timezone.now() - SILENCE
