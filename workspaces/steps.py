"""Running steps that do not depend on each other."""

import logging
from collections.abc import Callable, Iterable

logger = logging.getLogger(__name__)


def try_each(steps: Iterable[Callable[[], object]]) -> None:
    """A step's failure is logged, and does not hold up the others."""
    for step in steps:
        try:
            step()
        except Exception:
            logger.exception("A step failed in %s", step.__module__)
