"""Celery's entry points into this app."""

from celery import shared_task

from tickets import sync
from tickets.models import Watch
from tickets.publishing import job


@shared_task
def publish(publication_id: int) -> None:
    job.publish(publication_id)


@shared_task
def poll(watch_id: int) -> None:
    sync.poll(Watch.objects.get(pk=watch_id))
