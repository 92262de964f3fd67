"""The sockets that carry events to a task's pages and to a board."""

from collections.abc import Callable
from importlib import import_module
from types import SimpleNamespace
from typing import Any, cast
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.routing import URLRouter
from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, parse_cookie
from django.urls import re_path

from workspaces import access, events
from workspaces.errors import Refused
from workspaces.models import ApiToken, User


class EventSocket(AsyncJsonWebsocketConsumer):
    look_up: Callable[[User, int], object]
    group_of: Callable[[int], str]

    @property
    def pk(self) -> int:
        return int(self.scope["url_route"]["kwargs"]["pk"])

    async def connect(self) -> None:
        if status := await self.refusal():
            await self.close(4000 + status)
            return
        self.groups = [self.group_of(self.pk), events.EVERYONE]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Events go one way."""

    async def hint(self, message: dict[str, Any]) -> None:
        await self.send_json(message["event"])

    async def recheck(self, message: dict[str, Any]) -> None:
        if status := await self.refusal():
            await self.close(4000 + status)

    @database_sync_to_async
    def refusal(self) -> int | None:
        """The HTTP status to refuse with, if any."""
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        if "authorization" in headers:
            user = ApiToken.user_for(headers["authorization"].partition(" ")[2])
        elif "cookie" in headers and not _is_same_origin(headers):
            return 403
        else:
            user = _signed_in(headers.get("cookie", ""))
        if user is None:
            return 401
        try:
            self.look_up(user, self.pk)
        except Refused as refused:
            return refused.status
        return None


class TaskSocket(EventSocket):
    look_up = staticmethod(access.get_task)
    group_of = staticmethod(events.task_group)


class BoardSocket(EventSocket):
    look_up = staticmethod(access.get_project)
    group_of = staticmethod(events.project_group)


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


routes: list[Any] = [
    re_path(r"^ws/tasks/(?P<pk>\d{1,18})/$", cast(Any, TaskSocket.as_asgi())),
    re_path(r"^ws/projects/(?P<pk>\d{1,18})/$", cast(Any, BoardSocket.as_asgi())),
    re_path(r"", cast(Any, NoSocket.as_asgi())),
]
router = URLRouter(routes)
