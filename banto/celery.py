"""The Celery application. Each app keeps its jobs in jobs.py, since "task" means a card here."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "banto.settings")

app = Celery("banto")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(related_name="jobs")
# Without this, other threads enqueue on Celery's built-in app, which dials an AMQP broker.
app.set_default()
