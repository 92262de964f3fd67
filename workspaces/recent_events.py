"""The last events that this process sent, for a page whose socket opens after it was drawn.

Most such pages have missed nothing, and so need not fetch all their regions again.
"""

import secrets
import threading
from collections import deque
from collections.abc import Collection
from typing import Any

from django.conf import settings

KEPT = 2000

_process = secrets.token_hex(4)
_lock = threading.Lock()
_kept: deque[tuple[str, dict[str, Any]]] = deque(maxlen=KEPT)
_count = 0


def record(group: str, message: dict[str, Any]) -> None:
    """After the change has been committed."""
    global _count
    with _lock:
        _kept.append((group, message))
        _count += 1


def position() -> str:
    """To be taken before anything is read for the page."""
    return f"{_process}.{_count}"


def since(position: str, groups: Collection[str]) -> list[dict[str, Any]] | None:
    """None when that cannot be known: other nodes send events too, or it was too long ago."""
    process, _, number = position.partition(".")
    if settings.REDIS_URL or process != _process or not number.isdecimal() or len(number) > 18:
        return None
    with _lock:
        kept, missed = list(_kept), _count - int(number)
    if not 0 <= missed <= len(kept):
        return None
    return [message for group, message in kept[len(kept) - missed :] if group in groups]
