"""The sockets that carry events to a task's pages, to a board, and to a person."""

from importlib import import_module
from types import SimpleNamespace
from typing import Any, cast
from urllib.parse import urlsplit
from weakref import WeakSet

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, QueryDict, parse_cookie

from workspaces import access, events, presence, recent_events
from workspaces.errors import Forbidden, NotSignedIn, Refused
from workspaces.models import ApiToken, User

# A client that gets this close code connects again, and then catches up.
COME_BACK = 4000
_open: WeakSet["EventSocket"] = WeakSet()


async def close_all() -> None:
    """For when events may have been lost, among them those that take access away."""
    for socket in list(_open):
        await socket.close(COME_BACK)


class EventSocket(AsyncJsonWebsocketConsumer):
    user: User
    hears_own_news = False
    # What decides the controls that the page shows.
    rights: object = None

    def audience(self) -> list[str]:
        """The groups that `self.user` may listen to here. Raises `Refused`."""
        raise NotImplementedError

    @property
    def pk(self) -> int:
        return int(self.scope["url_route"]["kwargs"]["pk"])

    async def connect(self) -> None:
        # Twice: access may have ended before the first had joined the group that would say so.
        if await self.admit() and await self.admit():
            await self.accept()
            _open.add(self)
            await self.catch_up()

    async def catch_up(self) -> None:
        """A page says, as `since`, when it was drawn. It is sent each kind of event since then."""
        query = QueryDict(self.scope["query_string"])
        if "since" not in query:
            return
        missed = recent_events.since(str(query["since"]), self.groups)
        if missed is None or any("event" not in message for message in missed):
            await self.send_json({"type": "anything.changed"})
            return
        for event in {message["event"]["type"]: message["event"] for message in missed}.values():
            await self.send_json(event)

    async def websocket_disconnect(self, message: Any) -> None:
        _open.discard(self)
        await super().websocket_disconnect(message)

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Events go one way."""

    async def hint(self, message: dict[str, Any]) -> None:
        await self.send_json(message["event"])

    async def personal(self, message: dict[str, Any]) -> None:
        if self.hears_own_news:
            await self.hint(message)

    async def recheck(self, message: dict[str, Any]) -> None:
        rights = self.rights
        if await self.admit():
            kind = "access.changed" if rights == self.rights else "role.changed"
            await self.personal({"event": {"type": kind}})

    async def admit(self) -> bool:
        """Listen to exactly what the person may now hear, or close."""
        try:
            wanted, status = await database_sync_to_async(self.check)(), 0
        except Refused as refused:
            wanted, status = [], refused.status
        for group in set(self.groups) - set(wanted):
            await self.channel_layer.group_discard(group, self.channel_name)
        for group in wanted:
            await self.channel_layer.group_add(group, self.channel_name)
        self.groups = wanted
        if status:
            await self.close(4000 + status)
        return not status

    def check(self) -> list[str]:
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        if "authorization" in headers:
            user = ApiToken.user_for(headers["authorization"].partition(" ")[2])
        elif "cookie" in headers and not _is_same_origin(headers):
            raise Forbidden
        else:
            user, self.hears_own_news = _signed_in(headers.get("cookie", "")), True
        if user is None:
            raise NotSignedIn
        self.user, self.rights = user, access.rights_of(user)
        return [events.person_group(user.pk), *self.audience()]


class TaskSocket(EventSocket):
    """A page sends `visible` or `hidden`, which is how others see who is on the task."""

    is_present = False

    def audience(self) -> list[str]:
        self.task = access.get_task(self.user, self.pk)
        return [events.task_group(self.pk)]

    async def receive(self, text_data: str | None = None, *args: Any, **kwargs: Any) -> None:
        if text_data == "visible" and self.groups and not self.is_present:
            self.is_present = True
            arrive = database_sync_to_async(presence.arrive)
            await arrive(self.task, self.user, channel=self.channel_name)
        elif text_data == "hidden":
            await self.disconnect(0)

    async def disconnect(self, code: int) -> None:
        if self.is_present:
            self.is_present = False
            await database_sync_to_async(presence.leave)(self.channel_name)


class BoardSocket(EventSocket):
    def audience(self) -> list[str]:
        return [events.project_group(access.get_project(self.user, self.pk).pk)]


class PersonSocket(EventSocket):
    """Their inbox, and the boards of all their projects."""

    hears_own_news = True

    def audience(self) -> list[str]:
        return [events.project_group(project.pk) for project in access.projects_for(self.user)]


class NoSocket(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        await self.close(4404)


def _is_same_origin(headers: dict[str, str]) -> bool:
    origin = headers.get("origin", "")
    return bool(origin) and (
        origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers.get("host")
    )


def _signed_in(cookies: str) -> User | None:
    """Reads the session afresh each time, so that a recheck notices a sign-out."""
    key = parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME)
    session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    user = auth.get_user(cast(HttpRequest, SimpleNamespace(session=session)))
    return user if isinstance(user, User) else None
