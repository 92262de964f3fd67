"""Celery's entry points into this app."""

from celery import shared_task

from tickets import publishing


@shared_task
def publish(publication_id: int) -> None:
    publishing.publish(publication_id)
