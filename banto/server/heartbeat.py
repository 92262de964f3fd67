"""Showing that this node is alive, and noticing what else is not.

It has a thread of its own, since a full worker or a missing Redis must not look like death.
"""

import asyncio
import threading
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from workspaces import events, nodes, sockets
from workspaces.models import Node
from workspaces.models.nodes import SILENCE
from workspaces.steps import try_each

EVERY = 3


class Heartbeat(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="heartbeat", daemon=True)
        self.steady_since = self.beat_at = timezone.now()
        self.steps = [self.beat, *([RedisWatch().look] if settings.REDIS_URL else [])]

    def run(self) -> None:
        while not nodes.stopping.wait(EVERY):
            try_each(self.steps)
            if connection.errors_occurred:
                connection.close()
        connection.close()

    def beat(self) -> None:
        here = Node.objects.filter(pk=settings.NODE_ID)
        here.update(seen_at=timezone.now())
        nodes.mark(here, is_up=True)
        now = timezone.now()
        # After the database has been away, every node looks silent until it has had its turn.
        if now - self.beat_at > SILENCE / 2:
            self.steady_since = now
        self.beat_at = now
        if now - self.steady_since > SILENCE:
            nodes.mark(Node.objects.filter(seen_at__lt=now - SILENCE), is_up=False)


class RedisWatch:
    """Events sent while Redis was out of reach are lost, so sockets must then start afresh."""

    def __init__(self) -> None:
        import redis  # A server with no Redis is spared the memory.

        self.client: Any = redis.Redis.from_url(settings.REDIS_URL, socket_timeout=EVERY)
        self.link: object = None
        self.has_changed = False
        try_each([self.look])

    def look(self) -> None:
        link = None
        try:
            link = self.client.info("server")["run_id"], self.client.client_id()
        finally:
            # Once more a beat later, when the channel layer is sure to have subscribed again.
            has_changed = self.link is not None and link != self.link
            if (has_changed or self.has_changed or link is None) and events.loop:
                asyncio.run_coroutine_threadsafe(sockets.close_all(), events.loop)
            self.link, self.has_changed = link or "away", has_changed
