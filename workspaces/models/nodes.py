from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

# A node that runs reports far more often. See banto/server/heartbeat.py.
SILENCE = timedelta(seconds=20)


class Node(models.Model):
    """A data folder and the server that runs on it. The id is kept in that folder."""

    id = models.CharField(primary_key=True, max_length=32)
    name = models.CharField(max_length=255)
    url = models.CharField(max_length=255, blank=True)
    hook_url = models.CharField(max_length=255, blank=True, help_text="On the node's own loopback.")
    key_fingerprint = models.CharField(max_length=64, blank=True)
    max_agents = models.PositiveIntegerField(
        default=0, help_text="With none, it serves pages only."
    )
    credential = models.CharField(max_length=255, blank=True, help_text="What its agents use.")
    is_up = models.BooleanField("up", default=False)
    seen_at = models.DateTimeField(null=True, blank=True)
    hourly_at = models.DateTimeField(
        null=True, blank=True, help_text="When it last did the hourly work for all nodes."
    )

    def __str__(self) -> str:
        return self.name

    @property
    def is_here(self) -> bool:
        return self.id == settings.NODE_ID

    @property
    def is_reporting(self) -> bool:
        """Stricter than `is_up`, which stays set after a kill until a serving node notices.

        Pages go by `is_up`, as they hear when it changes. Commands and new work go by this.
        """
        return self.is_up and self.seen_at is not None and self.seen_at > timezone.now() - SILENCE
