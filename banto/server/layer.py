"""The channel layer for a single process."""

import asyncio
import time
from typing import Any

from channels.layers import InMemoryChannelLayer


class ServerLoopLayer(InMemoryChannelLayer):
    """The in-memory layer, made safe to send to from worker threads.

    The stock layer's queues belong to the server's loop, so a send from another thread wakes
    nobody until that loop next stirs. It also sweeps every channel on every receive, which makes
    a broadcast quadratic in the number of sockets.
    """

    loop: asyncio.AbstractEventLoop | None = None
    swept_at = 0.0

    async def group_add(self, group: str, channel: str) -> None:
        self.loop = asyncio.get_running_loop()
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        if self.loop is not None and self.loop.is_running():
            asyncio.run_coroutine_threadsafe(super().group_send(group, message), self.loop)

    def _clean_expired(self) -> None:
        if time.monotonic() - self.swept_at > 1:
            self.swept_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]
