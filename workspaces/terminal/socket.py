"""A viewer's socket. Output comes as binary frames, and each is acknowledged with `ack`."""

import re
from typing import Any

from channels.db import database_sync_to_async

from workspaces import access
from workspaces.errors import NotFound
from workspaces.models import Scrollback, Turn
from workspaces.sockets import EventSocket
from workspaces.terminal.relay import host_group, viewer_group


class TerminalSocket(EventSocket):
    """A terminal is a shell, and what it shows may be secret, so watching needs the right too."""

    def audience(self) -> list[str]:
        session = access.get_session(self.user, self.pk)
        access.require_trusted(self.user, session.task.project)
        if not session.is_terminal:
            raise NotFound
        return [viewer_group(self.pk)]

    async def connect(self) -> None:
        await super().connect()
        if not self.groups:
            return
        if (stored := await self._stored()) is not None:
            await self.send_json({"type": "reset", "replay": len(stored)})
            if stored:
                await self.send(bytes_data=stored)
        await self._tell_host("attach")

    async def disconnect(self, code: int) -> None:
        await self._tell_host("detach")

    async def receive(
        self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any
    ) -> None:
        if not self.groups:  # Access has just been taken away.
            return
        if bytes_data:
            await self._tell_host("input", data=bytes_data)
        elif text_data == "ack":
            await self._tell_host("ack")
        elif size := re.fullmatch(r"size ([1-9]\d{0,2}) ([1-9]\d{0,2})", text_data or ""):
            await self._tell_host("resize", columns=int(size[1]), rows=int(size[2]))

    async def started(self, message: dict[str, Any]) -> None:
        await self._tell_host("attach")

    async def output(self, message: dict[str, Any]) -> None:
        if self.groups:
            await self.send(bytes_data=message["data"])

    @database_sync_to_async
    def _stored(self) -> bytes | None:
        is_hosted = Turn.objects.filter(session=self.pk, ended_at=None).exists()
        return None if is_hosted else Scrollback.of(self.pk)

    async def _tell_host(self, kind: str, **fields: object) -> None:
        await self.channel_layer.group_send(
            host_group(self.pk), {"type": kind, "viewer": self.channel_name, **fields}
        )
