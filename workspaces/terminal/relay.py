"""Carrying bytes between a terminal and its viewers. It runs on the server's event loop."""

import asyncio
import os
import re
import time
from collections.abc import Awaitable
from typing import Any

from channels.exceptions import ChannelFull
from channels.layers import get_channel_layer
from django.utils import timezone

from workspaces import outages
from workspaces.terminal import flow, pty

# What a terminal sends by itself: answers to queries, and news of its focus and mouse.
REPORT = re.compile(
    rb"\x1b(?:\[[?>][\d;]*(?:[cnu]|\$y)|\[[\d;]*[RIOnt]|\[<[\d;]*[mM]|[\]P].*?(?:\x07|\x1b\\))",
    re.S,
)
CHOOSES = re.compile(rb"\r|\x03|\A\x1b\Z|\A\d\Z")


def host_group(session_id: int) -> str:
    return f"terminal.{session_id}"


def viewer_group(session_id: int) -> str:
    return f"terminal.{session_id}.viewers"


class Relay:
    """The job's thread reads the times that it keeps."""

    def __init__(self, session_id: int, terminal: int, earlier: bytes) -> None:
        self.session_id, self.terminal = session_id, terminal
        self.output, self.unwritten, self.size = flow.Output(earlier), bytearray(), pty.FIRST_SIZE
        self.layer: Any = get_channel_layer()
        self.stirred = asyncio.Event()
        self.output_at = time.monotonic()
        self.typed_at = self.chose_at = self.started_at = timezone.now()
        self.half_typed = 0
        self.is_over = False

    async def run(self) -> None:
        """Until the program has ended and all that it wrote has been read."""
        channel = await self.layer.new_channel()
        await self.layer.group_add(host_group(self.session_id), channel)
        helpers = [asyncio.create_task(job) for job in (self._listen(channel), self._send())]
        try:
            await self._tell_viewers({"type": "started"})
            await self._read()
            await self._let_viewers_finish()
        finally:
            self.is_over = True
            for helper in helpers:
                helper.cancel()
            asyncio.get_running_loop().remove_writer(self.terminal)
            await _delivered(self.layer.group_discard(host_group(self.session_id), channel))

    def write(self, data: bytes = b"") -> None:
        loop = asyncio.get_running_loop()
        if self.is_over:
            return
        self.unwritten += data
        try:
            del self.unwritten[: os.write(self.terminal, self.unwritten)]
        except BlockingIOError:
            pass
        except OSError:
            self.unwritten.clear()
        if self.unwritten:
            loop.add_writer(self.terminal, self.write)
        else:
            loop.remove_writer(self.terminal)

    async def _read(self) -> None:
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        while True:
            while self.output.is_far_ahead:
                await asyncio.sleep(0.02)
            readable.clear()
            loop.add_reader(self.terminal, readable.set)
            try:
                await readable.wait()
            finally:
                loop.remove_reader(self.terminal)
            if not self._take_what_is_there():
                return

    def _take_what_is_there(self) -> bool:
        for _ in range(32):
            try:
                data = os.read(self.terminal, 65_536)
            except BlockingIOError:
                break
            except OSError:  # Linux's way of saying that the other end is closed
                data = b""
            if not data:
                return False
            self.output.add(data)
            self.output_at = time.monotonic()
            self.stirred.set()
        return True

    async def _let_viewers_finish(self) -> None:
        def is_behind(viewer: flow.Viewer) -> bool:
            return not viewer.is_stalled and viewer.position < self.output.end

        while any(map(is_behind, self.output.viewers.values())):
            await asyncio.sleep(0.02)

    async def _send(self) -> None:
        while await self.stirred.wait():
            self.stirred.clear()
            for channel, message in self.output.due():
                if not await _delivered(self.layer.send(channel, message)):
                    self.output.viewers.pop(channel, None)

    async def _listen(self, channel: str) -> None:
        while message := await self.layer.receive(channel):
            viewer = message["viewer"]
            match message["type"]:
                case "attach":
                    self.output.viewers[viewer] = flow.Viewer()
                    await _delivered(self.layer.send(viewer, self._size_message()))
                case "detach":
                    self.output.viewers.pop(viewer, None)
                case "ack":
                    self.output.acknowledge(viewer)
                case "input":
                    self._typed(message["data"])
                case "resize":
                    self.size = message["columns"], message["rows"]
                    pty.resize(self.terminal, *self.size)
                    await self._tell_viewers(self._size_message())
            self.stirred.set()

    async def _tell_viewers(self, message: dict[str, Any]) -> None:
        await _delivered(self.layer.group_send(viewer_group(self.session_id), message))

    def _size_message(self) -> dict[str, Any]:
        return {
            "type": "hint",
            "event": {"type": "size", "columns": self.size[0], "rows": self.size[1]},
        }

    def _typed(self, data: bytes) -> None:
        self.write(data)
        if keys := REPORT.sub(b"", data):
            self.typed_at = timezone.now()
            self.chose_at = self.typed_at if CHOOSES.search(keys) else self.chose_at
            *submitted, rest = re.split(rb"[\r\x03]", keys)
            self.half_typed = len(rest) + (0 if submitted else self.half_typed)


async def _delivered(sending: Awaitable[None]) -> bool:
    """The program runs on while a viewer, or Redis, is out of reach."""
    try:
        await sending
    except Exception as error:
        if isinstance(error, ChannelFull) or outages.explain(error):
            return False
        raise
    return True
