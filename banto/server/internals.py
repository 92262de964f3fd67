"""Every override of Daphne's and Celery's internals. Their tests are in tests/banto/."""

import asyncio
import json
import threading
from collections.abc import Callable
from typing import Any

from daphne.server import Server, twisted_loop  # isort: skip  (installs the reactor that Twisted must use)

from autobahn.websocket.types import ConnectionDeny
from celery import Celery, beat
from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet.defer import Deferred

from workspaces import limits


class CappedRequest(WebRequest):  # type: ignore[misc]
    """Daphne buffers a whole body before Django sees it, so the cap has to be here."""

    received = 0

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.received <= limits.REQUEST.size:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if self.received <= limits.REQUEST.size:
            super().requestReceived(command, path, version)
            return
        self.method, self.uri, self.clientproto = command, path, version
        self.setResponseCode(413)
        self.setHeader(b"Content-Type", b"application/json")
        self.write(json.dumps({"detail": limits.REQUEST.message}).encode())
        self.finish()
        self.server.protocol_disconnected(self)


class StatusSocket(WebSocketProtocol):  # type: ignore[misc]
    """Refuses a handshake with the status in the close code (4404 is 404), not always 403."""

    refusal = 403

    def handle_reply(self, message: dict[str, Any]) -> None:
        # The application hears of a close only when it is complete, and until then Daphne raises.
        if self.state in (self.STATE_CLOSING, self.STATE_CLOSED):
            return
        if message.get("type") == "websocket.close" and 4400 <= message.get("code", 0) < 4500:
            self.refusal = message["code"] - 4000
        super().handle_reply(message)

    def serverReject(self) -> None:
        self.handshake_deferred.errback(ConnectionDeny(code=self.refusal, reason="Refused"))
        del self.handshake_deferred
        self.server.protocol_disconnected(self)


class WebServer(Server):  # type: ignore[misc]
    listen_failure = ""
    loop = twisted_loop

    def __init__(
        self, *args: Any, on_ready: Callable[[], None], on_stop: Callable[[], None], **kwargs: Any
    ) -> None:
        # Daphne's five seconds would turn sockets away just when the server is busiest.
        patience = {"websocket_connect_timeout": 30, "websocket_handshake_timeout": 30}
        super().__init__(*args, ready_callable=self.prepare, **patience, **kwargs)
        self.on_ready, self.on_stop = on_ready, on_stop

    def prepare(self) -> None:
        build = self.http_factory.buildProtocol

        def build_capped(address: object) -> object:
            channel = build(address)
            channel.requestFactory = CappedRequest
            return channel

        self.http_factory.buildProtocol = build_capped
        self.ws_factory.protocol = StatusSocket
        self.on_ready()

    def listen_error(self, failure: Any) -> None:
        self.listen_failure = failure.getErrorMessage()
        self.stop()

    def kill_all_applications(self) -> Any:
        # A view on a thread cannot be cancelled: one that waits has to be told first.
        self.on_stop()
        # Daphne's own version raises KeyError on a connection whose application it has reaped.
        found = (details.get("application_instance") for details in self.connections.values())
        running = [application for application in found if application and not application.done()]
        for application in running:
            application.cancel()
        return Deferred.fromFuture(asyncio.gather(*running, return_exceptions=True))


class Worker:
    """A Celery worker and beat on threads of this process."""

    def __init__(self, app: Celery, *, name: str, queues: list[str], threads: int) -> None:
        self.controller = app.WorkController(
            hostname=name,
            pool="threads",
            concurrency=threads,
            queues=queues,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        self.beat = beat.Service(app, max_interval=1, scheduler_cls=beat.Scheduler)
        self.threads = [
            threading.Thread(target=self.controller.start, name="worker", daemon=True),
            threading.Thread(target=self.beat.start, name="beat", daemon=True),
        ]

    def start(self) -> None:
        for thread in self.threads:
            thread.start()

    def stop(self) -> None:
        """Wait for the jobs that have begun. Celery's own way would idle for seconds more."""
        self.beat.stop()
        pool: Any = self.controller.pool
        pool.on_apply = lambda *job, **options: None  # The next sweep sends it again.
        if self.threads[0].is_alive():
            pool.executor.shutdown(cancel_futures=True)
