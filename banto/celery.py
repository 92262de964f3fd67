"""The Celery application. Each app keeps its jobs in jobs.py, since "task" means a card here."""

import os
import sys

from celery import Celery
from celery.signals import celeryd_init, worker_shutting_down
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "banto.settings")

app = Celery("banto")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(related_name="jobs")
# Without this, other threads enqueue on Celery's built-in app, which dials an AMQP broker.
app.set_default()


@celeryd_init.connect
def check_worker(**details: object) -> None:
    """A plain `celery -A banto worker` takes the jobs that need no disk: trackers and mail."""
    from workspaces import nodes

    if not settings.REDIS_URL:
        sys.exit("banto: A worker of its own needs BANTO_REDIS_URL and BANTO_DATABASE_URL.")
    try:
        nodes.require_same_key()
    except (ImproperlyConfigured, DatabaseError) as error:
        sys.exit(f"banto: {error}")
    worker_shutting_down.connect(lambda **details: nodes.stopping.set(), weak=False)
