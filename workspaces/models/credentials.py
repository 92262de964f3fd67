from django.db import models

from workspaces.models.people import User


class ModelKey(models.Model):
    """The API key that an admin has entered for the agent. There is at most one."""

    encrypted_key = models.TextField()
    ending = models.CharField(max_length=4)
    set_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    set_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"The API key ending in {self.ending}"
