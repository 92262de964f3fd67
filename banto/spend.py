"""What the agents cost each day, and the geometry of its chart."""

import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from django.db.models import QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from workspaces.models import Project, Turn

DAYS = 14
# In the units of the chart's viewBox.
LEFT, STEP, BASELINE, HEIGHT = 46, 28, 150, 140


@dataclass(frozen=True)
class Bar:
    day: date
    cost: float
    x: int
    y: float
    height: float


@dataclass(frozen=True)
class Spend:
    costs: dict[date, float]

    @property
    def total(self) -> float:
        return sum(self.costs.values())

    @property
    def today(self) -> float:
        return self.costs[max(self.costs)]

    @property
    def top(self) -> float:
        """A round amount at or above the dearest day."""
        most = max(*self.costs.values(), 0.1)
        unit = 10.0 ** math.floor(math.log10(most))
        return next(unit * step for step in (1, 2, 4, 6, 8, 10) if unit * step >= most)

    @property
    def gridlines(self) -> list[tuple[int, str]]:
        digits = 0 if self.top >= 2 else 2
        return [
            (BASELINE - HEIGHT * half // 2, f"${self.top * half / 2:,.{digits}f}")
            for half in range(3)
        ]

    @property
    def bars(self) -> list[Bar]:
        bars = []
        for index, (day, cost) in enumerate(self.costs.items()):
            height = round(max(cost / self.top * HEIGHT, 1), 1) if cost else 0
            bars.append(Bar(day, cost, LEFT + index * STEP, round(BASELINE - height, 1), height))
        return bars


def per_day(projects: QuerySet[Project], zone: tzinfo) -> Spend:
    first = timezone.localdate(timezone=zone) - timedelta(days=DAYS - 1)
    turns = Turn.objects.filter(
        session__task__project__in=projects, started_at__gte=datetime.combine(first, time(), zone)
    )
    by_day = turns.order_by().values_list(TruncDate("started_at", tzinfo=zone))
    costs = dict(by_day.annotate(Sum("cost")))
    days = (first + timedelta(days=offset) for offset in range(DAYS))
    return Spend({day: costs.get(day, 0.0) for day in days})
