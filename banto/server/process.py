"""Starting and stopping everything that `banto serve` runs."""

import logging
import os
import threading
from collections.abc import Callable
from importlib.metadata import version

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connections

from banto.asgi import application
from banto.celery import app
from banto.server import memory
from banto.server.heartbeat import Heartbeat
from banto.server.internals import WebServer, Worker
from workspaces import events, jobs, nodes, plugins
from workspaces.git import wrapper
from workspaces.models import Node
from workspaces.steps import try_each

logger = logging.getLogger(__name__)

EVERY_ADDRESS = ("0.0.0.0", "::")
SWEEP_SECONDS = 5
# A run holds its thread for a whole turn. These are left for short jobs.
SPARE_THREADS = 8
# Service managers commonly kill a process ten seconds after asking it to stop.
LAST_SECOND = 8


def serve(host: str, port: int, *, announce: Callable[[], None]) -> None:
    """Serve until a signal arrives. `announce` is called once the port is open."""
    interface = host.replace(":", r"\:")
    # Agents reach the guard on a loopback port, whichever address people use.
    endpoints = [f"tcp:port={port}:interface={interface}", "tcp:port=0:interface=127.0.0.1"]
    if not settings.PUBLIC_URL:
        settings.ALLOWED_HOSTS.append("*" if host in EVERY_ADDRESS else _in_url(host))
    memory.settle()
    plugins.on_sweep.append(memory.give_back)
    worker, heartbeat = _worker(), Heartbeat()
    deadline = threading.Timer(LAST_SECOND, _exit_now)
    deadline.daemon = True

    def start() -> None:
        (_, public_port), (_, hook_port) = server.listening_addresses
        shown = "127.0.0.1" if host in EVERY_ADDRESS else _in_url(host)
        nodes.register(
            url=f"http://{shown}:{public_port}", hook_url=f"http://127.0.0.1:{hook_port}"
        )
        events.loop = server.loop
        for recover in plugins.on_start:
            recover()
        worker.start()
        heartbeat.start()
        address = f"{_in_url(host)}:{public_port}"
        logger.info(
            "banto %s started as node %s on %s", version("banto"), settings.NODE_NAME, address
        )
        announce()
        connections.close_all()

    def begin_to_stop() -> None:
        nodes.stopping.set()
        deadline.start()

    server = WebServer(
        application, endpoints, on_ready=start, on_stop=begin_to_stop, server_name="banto"
    )
    try:
        server.run()
    finally:
        nodes.stopping.set()
        try_each(plugins.on_stop)
        worker.stop()
        if heartbeat.ident:
            heartbeat.join()
            try_each([_leave])
        logger.info("banto stopped")
    if server.listen_failure:
        raise ImproperlyConfigured(
            f"{server.listen_failure} Choose another address with --host or --port."
        )


def _leave() -> None:
    nodes.mark(Node.objects.filter(pk=settings.NODE_ID), is_up=False)


def _exit_now() -> None:
    """Whatever is still running waits on something else. Its rows say what is left to do."""
    logger.warning("Some work did not end in time. It goes on at the next start.")
    # On a thread, since the database may be the very thing that does not answer.
    leaving = threading.Thread(target=try_each, args=([_leave],), daemon=True)
    leaving.start()
    leaving.join(1)
    wrapper.end_all()
    os._exit(0)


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
        queues=[queue, *([app.conf.task_default_queue] if settings.MAX_AGENTS else [])],
        threads=settings.MAX_AGENTS + settings.MAX_TERMINALS + SPARE_THREADS,
    )


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
