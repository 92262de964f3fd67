"""Letting only so many requests in at once. The others wait their turn."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

Application = Callable[[Any, Any, Any], Awaitable[None]]

# Each takes a thread and a connection to the database, and PostgreSQL allows 100 by default.
AT_ONCE = 20
# An agent's hook may wait hours for a person, and is bounded by the number of agents.
UNCOUNTED = ("/hooks/", "/static/")


def orderly(application: Application) -> Application:
    places = asyncio.Semaphore(AT_ONCE)

    async def admit(scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].startswith(UNCOUNTED):
            return await application(scope, receive, send)
        async with places:
            return await application(scope, receive, send)

    return admit
