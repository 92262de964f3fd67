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
# slow the pages that people wait for. They go one at a time, unless one takes long.
UPDATE = (b"banto-update", b"true")
LONGEST_TURN = 0.1


def orderly(application: Application) -> Application:
    places, turn = asyncio.Semaphore(AT_ONCE), asyncio.Lock()

    async def admit(scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].startswith(UNCOUNTED):
            await application(scope, receive, send)
        elif UPDATE in scope["headers"]:
            await take_a_turn(scope, receive, send)
        else:
            await enter(scope, receive, send)

    async def take_a_turn(scope: Any, receive: Any, send: Any) -> None:
        async with asyncio.TaskGroup() as work, turn:
            await asyncio.wait(
                [work.create_task(enter(scope, receive, send))], timeout=LONGEST_TURN
            )

    async def enter(scope: Any, receive: Any, send: Any) -> None:
        async with places:
            await application(scope, receive, send)

    return admit
