"""Starting and stopping everything that `banto serve` runs."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connections

from banto.asgi import application
from banto.celery import app
from banto.server.internals import WebServer, Worker
from workspaces import jobs, nodes, plugins

EVERY_ADDRESS = ("0.0.0.0", "::")
SWEEP_SECONDS = 5
# A run holds its thread for a whole turn. These are left for short jobs.
SPARE_THREADS = 8


def serve(host: str, port: int, *, announce: Callable[[], None]) -> None:
    """Serve until a signal arrives. `announce` is called once the port is open."""
    interface = host.replace(":", r"\:")
    # Agents reach the guard on a loopback port, whichever address people use.
    endpoints = [f"tcp:port={port}:interface={interface}", "tcp:port=0:interface=127.0.0.1"]
    if not settings.PUBLIC_URL:
        settings.ALLOWED_HOSTS.append("*" if host in EVERY_ADDRESS else _in_url(host))
    worker = _worker()

    def start() -> None:
        (_, public_port), (_, hook_port) = server.listening_addresses
        shown = "127.0.0.1" if host in EVERY_ADDRESS else _in_url(host)
        nodes.register(
            url=f"http://{shown}:{public_port}", hook_url=f"http://127.0.0.1:{hook_port}"
        )
        nodes.loop = server.loop
        for recover in plugins.on_start:
            recover()
        worker.start()
        announce()
        connections.close_all()

    server = WebServer(
        application, endpoints, on_ready=start, on_stop=nodes.stopping.set, server_name="banto"
    )
    try:
        server.run()
    finally:
        nodes.stopping.set()
        for finish in plugins.on_stop:
            finish()
        worker.stop(timeout=8)
    if server.listen_failure:
        raise ImproperlyConfigured(
            f"{server.listen_failure} Choose another address with --host or --port."
        )


def _worker() -> Worker:
    queue = nodes.queue_name(settings.NODE_ID)
    app.conf.beat_schedule = {
        "sweep": {
            "task": jobs.sweep.name,
            "schedule": SWEEP_SECONDS,
            "options": {"queue": queue, "expires": SWEEP_SECONDS},
        }
    }
    return Worker(
        app,
        name=f"banto@{settings.NODE_ID}",
        queues=[queue, app.conf.task_default_queue],
        threads=settings.MAX_AGENTS + settings.MAX_TERMINALS + SPARE_THREADS,
    )


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
