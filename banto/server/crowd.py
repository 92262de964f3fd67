"""Letting only so many requests in at once. The others wait their turn."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

Application = Callable[[Any, Any, Any], Awaitable[None]]

# Each takes a thread and a connection to the database, and PostgreSQL allows 100 by default.
AT_ONCE = 20
# An agent's hook may wait hours for a person, and is bounded by the number of agents.
UNCOUNTED = ("/hooks/", "/static/")
# live.js marks what it fetches unasked. Threads share one interpreter, so a crowd of those would
# slow the pages that people wait for. Each waits for the requests before it, unless they are slow.
UPDATE = (b"banto-update", b"true")
PATIENCE = 0.3


def orderly(application: Application) -> Application:
    places, turn = asyncio.Semaphore(AT_ONCE), asyncio.Lock()
    recent: set[asyncio.Task[None]] = set()

    async def admit(scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].startswith(UNCOUNTED):
            return await application(scope, receive, send)
        if UPDATE not in scope["headers"]:
            return await start(scope, receive, send)
        async with turn:
            if recent:
                await asyncio.wait(set(recent), timeout=PATIENCE)
            work = start(scope, receive, send)
        return await work

    def start(*request: Any) -> asyncio.Task[None]:
        work = asyncio.create_task(enter(*request))
        recent.add(work)
        work.add_done_callback(recent.discard)
        asyncio.get_running_loop().call_later(PATIENCE, recent.discard, work)
        return work

    async def enter(scope: Any, receive: Any, send: Any) -> None:
        async with places:
            await application(scope, receive, send)

    return admit
