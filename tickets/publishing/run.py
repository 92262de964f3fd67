"""What the steps of one publication share."""

from contextlib import ExitStack
from functools import cached_property

from django.conf import settings
from django.utils import timezone

from tickets.models import Issue, Publication
from tickets.preview import Preview
from tickets.trackers import choice
from tickets.trackers.base import Tracker
from workspaces import nodes


class Wait(Exception):
    """Put the publication down, and take it up again later. It holds no thread meanwhile."""

    def __init__(self, seconds: float, reason: str) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Stopped(Exception):
    pass


class TakenOver(Exception):
    """This node was silent for so long that another has gone on with the publication."""


class Run(ExitStack):
    def __init__(self, publication: Publication) -> None:
        super().__init__()
        self.publication, self.by = publication, publication.confirmed_by
        self._trackers: dict[tuple[str, str], Tracker] = {}

    @cached_property
    def preview(self) -> Preview:
        return Preview(self.publication.plan, self.publication)

    def tracker(self, issue: Issue | None = None) -> Tracker:
        """An issue stays where it was sent, whatever the project has chosen since."""
        place = (issue or self.publication).tracker, (issue or self.publication).target
        if place not in self._trackers:
            opened = choice.kind(place[0])(self.preview.project, place[1])
            self._trackers[place] = self.enter_context(opened)
        return self._trackers[place]

    def go_on(self) -> None:
        held = Publication.objects.filter(pk=self.publication.pk, claimed_by=settings.NODE_ID)
        if not held.update(claimed_at=timezone.now()):
            raise TakenOver
        self.publication.refresh_from_db(fields=["stop_requested"])
        if self.publication.stop_requested:
            raise Stopped
        if nodes.stopping.is_set():
            raise Wait(0, "banto is restarting.")
