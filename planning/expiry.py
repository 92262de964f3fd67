"""Dropping what piles up with every turn and is of no use for long."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.apps import apps
from django.db import models, transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast
from django.utils import timezone

from planning.models import GuardDecision, Plan, Reading, Revision
from workspaces.models import Activity

GUARD_RECORDS = timedelta(days=90)
MID_TURN_REVISIONS = timedelta(days=30)
# Small transactions, so that nobody else's write waits for long.
BATCH = 500
LINK = re.compile(r"/plans/(\d{1,18})/revisions/(\d{1,18})")
MENTION = re.compile(r"revision (\d+)")


def guard_records() -> None:
    old = GuardDecision.objects.filter(turn__ended_at__lt=timezone.now() - GUARD_RECORDS)
    while batch := list(old.values_list("pk", flat=True)[:BATCH]):
        GuardDecision.objects.filter(pk__in=batch).delete()


def mid_turn_revisions() -> None:
    due = set(_unused().values_list("plan", "number"))
    # The history links to most turns, which usually spares the search through all other text.
    for texts in (_texts_with_links(Activity), _all_texts_with_links()):
        if due:
            due -= {(int(plan), int(number)) for one in texts for plan, number in LINK.findall(one)}
    by_plan = defaultdict(list)
    for plan_id, number in sorted(due):
        by_plan[plan_id].append(number)
    for plan_id, numbers in by_plan.items():
        _drop(Plan.objects.get(pk=plan_id), numbers[:BATCH])


@transaction.atomic
def _drop(plan: Plan, numbers: list[int]) -> None:
    plan.lock()
    notes = plan.revisions.exclude(note="").values_list("note", flat=True)
    mentioned = {int(number) for note in notes for number in MENTION.findall(note)}
    doomed = plan.revisions.filter(number__in=set(numbers) - mentioned)
    # Locked and looked at again, since a comment made just now would be deleted with its revision.
    locked = list(doomed.select_for_update().values_list("pk", flat=True))
    still_unused = list(_unused().filter(pk__in=locked).values_list("pk", flat=True))
    Revision.objects.filter(pk__in=still_unused).only("pk").delete()


def _unused() -> QuerySet[Revision]:
    """Those that the agent itself replaced within one turn, and that no row points to."""
    later = Revision.objects.filter(plan=OuterRef("plan"), number__gt=OuterRef("number"))
    found = (
        Revision.objects.alias(next_turn=Subquery(later.order_by("number").values("turn")[:1]))
        .filter(source=Revision.Source.AGENT, next_turn=F("turn"), number__gt=1)
        .filter(turn__ended_at__lt=timezone.now() - MID_TURN_REVISIONS)
        # A terminal's one turn has many prompts, so any of its revisions may be an answer.
        .filter(turn__session__is_terminal=False)
        .exclude(number=F("plan__content_number"))
        .exclude(Exists(Reading.objects.filter(plan=OuterRef("plan"), number=OuterRef("number"))))
    )
    for link in Revision._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel):
            users = link.field.model._base_manager.exclude(**{link.field.name: None})
            found = found.exclude(pk__in=users.values(link.field.name))
    return found


def _all_texts_with_links() -> Iterator[str]:
    for model in apps.get_models():
        yield from _texts_with_links(model)


def _texts_with_links(model: type[models.Model]) -> Iterable[str]:
    for field in model._meta.fields:
        if isinstance(field, models.CharField | models.TextField | models.JSONField):
            rows = model._base_manager.annotate(as_text=Cast(field.name, models.TextField()))
            linking = rows.filter(as_text__contains="/revisions/").order_by()
            yield from linking.values_list("as_text", flat=True).iterator(chunk_size=20)
