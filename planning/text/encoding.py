"""Turning a file, however it was saved, into a plan's text."""

import codecs
from typing import IO

from workspaces import limits
from workspaces.errors import Refused, TooLarge

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # starts like UTF-16's, so it is tried first
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read(file: IO[bytes]) -> str:
    """No more of it than a plan can be, in any encoding."""
    most = 4 * limits.PLAN.size  # UTF-32 takes four bytes for one
    if len(data := file.read(most + 1)) > most:
        raise TooLarge(limits.PLAN.message)
    return limits.PLAN.check(decode(data))


def decode(data: bytes) -> str:
    marked = (name for mark, name in BYTE_ORDER_MARKS.items() if data.startswith(mark))
    try:
        return normalize(data.decode(next(marked, None) or _unmarked_encoding(data)))
    except UnicodeDecodeError as error:
        # Windows-1252, Shift JIS and the rest cannot be told apart, and a guess would garble.
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused(f"Line {line} of the plan is not UTF-8. Save the file as UTF-8.") from None


def _unmarked_encoding(data: bytes) -> str:
    """Text has no NUL in UTF-8, while in UTF-16 every ASCII character has one."""
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if len(data) % 2 or max(even, odd) < min(len(data), 400) / 8:
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def normalize(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
