from django.db import models

from workspaces.models import Turn


class GuardDecision(models.Model):
    """The record of one tool call in a read-only session."""

    class Outcome(models.TextChoices):
        ALLOW = "allow", "Allowed"
        DENY = "deny", "Refused"
        DEFER = "defer", "Put to a person"

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="decisions")
    tool_use_id = models.CharField(max_length=255)
    tool = models.CharField(max_length=255)
    input = models.TextField(help_text="JSON, with long values cut.")
    in_subagent = models.BooleanField(default=False)
    outcome = models.CharField(max_length=10, choices=Outcome)
    reason = models.TextField(blank=True)
    by_cli = models.BooleanField(default=False, help_text="The CLI refused it before the guard.")
    is_writing = models.BooleanField(default=False, help_text="An allowed write, still under way.")
    read_the_plan = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.tool}: {self.outcome}"
