"""Watching the plan files of recently active sessions, so that a change shows at once.

Linux allows 128 watchers by default. Plans beyond those watched here are caught by a stat when
they are read, and by the sweep.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections
from django.db.models import Q
from django.utils import timezone
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from planning import plan_files
from workspaces.models import Session

logger = logging.getLogger(__name__)

MOST_WATCHED = 48
RECENTLY = timedelta(hours=2)
SETTLE = 0.02  # lets a writer that is not atomic finish
MERGE_WITHIN = 0.5
# The CLI writes by rename. Opening and closing are left out, or reading a plan would be a change.
CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
]


class Pacer:
    """Says when each plan is due: a first change at once, and later ones merged."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self.due: dict[int, float] = {}
        self.quiet_until: dict[int, float] = {}

    def changed(self, plan_id: int, *, is_whole: bool = False) -> None:
        soonest = self.clock() + (0 if is_whole else SETTLE)
        self.due.setdefault(plan_id, max(soonest, self.quiet_until.get(plan_id, 0)))

    def take_due(self) -> list[int]:
        now = self.clock()
        ready = [plan_id for plan_id, moment in self.due.items() if moment <= now]
        for plan_id in ready:
            del self.due[plan_id]
            self.quiet_until[plan_id] = now + MERGE_WITHIN
        return ready

    def seconds_to_wait(self) -> float | None:
        return max(0, min(self.due.values()) - self.clock()) if self.due else None


class Watcher(events.FileSystemEventHandler):
    def __init__(self) -> None:
        self.observer = Observer()
        self.pacer = Pacer()
        self.wake = threading.Condition()
        self.refreshing = threading.Lock()
        self.plans: dict[str, int] = {}
        self.watches: dict[str, ObservedWatch] = {}

    def start(self) -> None:
        self.observer.start()
        threading.Thread(target=self._store_changes, name="plan-watcher", daemon=True).start()

    def stop(self) -> None:
        self.observer.stop()

    def refresh(self) -> None:
        """Watch the folders of the plans that are active now, and no others."""
        if not self.observer.is_alive():
            return
        active = Q(sessions__active_at__gt=timezone.now() - RECENTLY)
        plans = plan_files.on_node(settings.NODE_ID).filter(
            active | Q(sessions__status__in=Session.BUSY)
        )
        with self.refreshing:
            newest = plans.order_by("-sessions__active_at")[:MOST_WATCHED]
            self.plans = {str(plan_files.full_path(plan)): plan.pk for plan in newest}
            wanted = {os.path.dirname(path) for path in self.plans}
            # An emitter ends when its folder is deleted, even if the folder comes back.
            alive = {emitter.watch for emitter in self.observer.emitters if emitter.is_alive()}
            for folder, watch in list(self.watches.items()):
                if folder not in wanted or watch not in alive:
                    self.observer.unschedule(self.watches.pop(folder))
            for folder in filter(os.path.isdir, wanted - self.watches.keys()):
                try:
                    self.watches[folder] = self.observer.schedule(
                        self, folder, event_filter=CHANGES
                    )
                except OSError as error:
                    logger.warning("Cannot watch %s, so its plan will lag: %s", folder, error)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in (event.src_path, event.dest_path):
            if plan_id := self.plans.get(os.fsdecode(path)):
                with self.wake:
                    self.pacer.changed(plan_id, is_whole=path == event.dest_path)
                    self.wake.notify()

    def _store_changes(self) -> None:
        while True:
            with self.wake:
                self.wake.wait(self.pacer.seconds_to_wait())
                due = self.pacer.take_due()
            for plan_id in due:
                try:
                    plan_files.sync(plan_id)
                except Exception:
                    logger.exception("Could not store a change to plan %s", plan_id)
            close_old_connections()


watcher = Watcher()
