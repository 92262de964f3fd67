"""Django's ASGI handler, for a site whose views and middleware are all synchronous.

The stock one starts a thread for each request, which must open the database again, and crosses
between that thread and the event loop some twenty times. This one crosses once, to a thread that
it keeps, and not at all for a static file.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase

# Started only as needed. Far more than can compute at once, because some views wait.
MOST_THREADS = 100


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="request")
        self.on_a_thread = sync_to_async(self.run, thread_sensitive=False, executor=threads)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        if scope["path"].startswith(settings.STATIC_URL):
            await self.send_response(self.respond(scope, body), send)
            return
        response = asyncio.create_task(self.on_a_thread(scope, body))
        disconnect = asyncio.create_task(receive())
        try:
            await asyncio.wait([response, disconnect], return_when=asyncio.FIRST_COMPLETED)
        finally:
            disconnect.cancel()
        if response.done():
            await self.send_response(response.result(), send)

    def run(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        response = self.respond(scope, body)
        response.close()  # Sends request_finished, which has to come from this thread.
        return response

    def respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        with body:
            request, refusal = self.create_request(scope, body)
            if request is not None:
                return self.get_response(request)
            assert refusal is not None
            return refusal
