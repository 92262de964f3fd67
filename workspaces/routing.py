from typing import Any, cast

from channels.routing import URLRouter
from django.urls import re_path

from workspaces.sockets import BoardSocket, NoSocket, PersonSocket, TaskSocket
from workspaces.terminal.socket import TerminalSocket

routes: list[Any] = [
    re_path(r"^ws/tasks/(?P<pk>\d{1,18})/$", cast(Any, TaskSocket.as_asgi())),
    re_path(r"^ws/projects/(?P<pk>\d{1,18})/$", cast(Any, BoardSocket.as_asgi())),
    re_path(r"^ws/sessions/(?P<pk>\d{1,18})/terminal/$", cast(Any, TerminalSocket.as_asgi())),
    re_path(r"^ws/me/$", cast(Any, PersonSocket.as_asgi())),
    re_path(r"", cast(Any, NoSocket.as_asgi())),
]
router = URLRouter(routes)
