"""Keeping what has been worked out from a text."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Result = TypeVar("Result")

SHORT = 40_000  # characters, or about a thousand lines


def remembered(work: Callable[[str], Result]) -> Callable[[str], Result]:
    """For many short texts, since a team has many plans open, and for a few long ones."""
    of_short, of_long = lru_cache(maxsize=96)(work), lru_cache(maxsize=8)(work)
    return wraps(work)(lambda text: (of_short if len(text) <= SHORT else of_long)(text))
