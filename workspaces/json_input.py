"""Reading JSON from outside, in bounded memory, into values that every database can store."""

import json
import re
from typing import Any

from workspaces import limits
from workspaces.characters import repaired
from workspaces.errors import Refused, TooLarge

DEEPEST = 50
MOST_VALUES = 50_000
# A string is matched whole, so that the marks inside it do not count.
MARK = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{},]', re.DOTALL)


def read(data: bytes, what: str) -> Any:
    """Its size is checked first: ten megabytes of `[],` would take hundreds as objects."""
    try:
        text = data.decode("utf-8-sig")
        _check_size(text, what)
        return json.loads(text, parse_constant=int)  # which refuses NaN and Infinity
    except ValueError:
        raise Refused(f"{what} is not valid JSON.") from None


def require_storable(value: Any, name: str) -> None:
    """For what a person sent, who can correct it."""
    if isinstance(value, str):
        limits.storable(value, name)
    elif isinstance(value, int) and abs(value) >= 2**63:
        raise Refused(f"{name} is too large a number.")
    elif isinstance(value, list):
        for item in value:
            require_storable(item, name)
    elif isinstance(value, dict):
        for key, item in value.items():
            require_storable(item, limits.storable(key, name)[:100])


def made_storable(value: Any, depth: int = DEEPEST) -> Any:
    """For what an agent or a tracker sent, which must not be lost over one character."""
    if isinstance(value, str):
        return repaired(value)
    if isinstance(value, list):
        return [made_storable(item, depth - 1) for item in value] if depth else "…"
    if isinstance(value, dict):
        items = value.items()
        return {repaired(k): made_storable(v, depth - 1) for k, v in items} if depth else "…"
    return value


def _check_size(text: str, what: str) -> None:
    depth = values = 0
    for count, mark in enumerate(MARK.finditer(text)):
        sign = text[mark.start()]
        depth += (sign in "[{") - (sign in "]}")
        values += sign in ",[{"
        if depth > DEEPEST:
            raise TooLarge(f"{what} can be nested at most {DEEPEST} deep.")
        if values > MOST_VALUES:
            raise TooLarge(f"{what} can hold at most {MOST_VALUES:,} values.")
        if count > 4 * values + 1:  # No value needs as many.
            raise ValueError
