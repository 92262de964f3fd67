from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

# A node that runs reports at each sweep, which is far more often.
SILENCE = timedelta(seconds=30)


class Node(models.Model):
    """A data folder and the server that runs on it. The id is kept in that folder."""

    id = models.CharField(primary_key=True, max_length=32)
    name = models.CharField(max_length=255)
    url = models.CharField(max_length=255, blank=True)
    hook_url = models.CharField(max_length=255, blank=True, help_text="On the node's own loopback.")
    key_fingerprint = models.CharField(max_length=64, blank=True)
    seen_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_here(self) -> bool:
        return self.id == settings.NODE_ID

    @property
    def is_up(self) -> bool:
        return self.seen_at is not None and self.seen_at > timezone.now() - SILENCE
