"""Running the jobs on the real in-memory broker at a moment of the test's choosing."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import connections

from banto.celery import app
from workspaces import nodes


def take():
    """The next job as (name, arguments), or None."""
    with app.connection_for_read() as connection:
        for name in (nodes.queue_name(settings.NODE_ID), app.conf.task_default_queue):
            with connection.SimpleQueue(name, no_ack=True) as queue, suppress(queue.Empty):
                message = queue.get_nowait()
                return message.headers["task"], message.payload[0]
    return None


def run():
    """Run jobs, and those that they send, until there are none."""
    app.loader.import_default_modules()
    while job := take():
        name, arguments = job
        app.tasks[name](*arguments)


def lose():
    """Empty the queues, as a restart does."""
    while take():
        pass


@contextmanager
def running():
    """Run jobs on another thread during the block, and wait for them at its end."""

    def work():
        try:
            run()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        yield
        future.result()
