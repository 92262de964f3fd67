"""Celery's entry points into this app."""

import logging

from celery import shared_task

from planning import repository
from planning.models import Plan
from workspaces.errors import Refused
from workspaces.models import Task

logger = logging.getLogger(__name__)


@shared_task(ignore_result=False, throws=(Refused,))
def list_plan_files(task_id: int, start_branch: str) -> list[str]:
    return repository.list_plans(Task.objects.get(pk=task_id), start_branch)


@shared_task(ignore_result=False, throws=(Refused,))
def read_file(task_id: int, path: str) -> str:
    return repository.read(Task.objects.get(pk=task_id), path)


@shared_task
def check_files(plan_id: int, fetch: bool) -> None:
    try:
        repository.check(Plan.objects.get(pk=plan_id), fetch=fetch)
    except Refused as refused:
        logger.warning("Could not check the files of plan %s: %s", plan_id, refused)
