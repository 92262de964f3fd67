"""Size limits, and the checks that every piece of incoming text goes through."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from workspaces.characters import repaired
from workspaces.errors import Refused, TooLarge

KIB = 1024
MIB = 1024 * KIB


@dataclass(frozen=True)
class Limit:
    what: str
    size: int

    @property
    def amount(self) -> str:
        return f"{self.size // MIB} MiB" if self.size >= MIB else f"{self.size // KIB} KiB"

    @property
    def message(self) -> str:
        return f"{self.what} can be at most {self.amount}. Shorten it, or split it into parts."

    def check(self, text: str) -> str:
        """The text with plain line endings, or a refusal."""
        text = storable(text, self.what).replace("\r\n", "\n")
        if len(text.encode()) > self.size:
            raise TooLarge(self.message)
        return text


PLAN = Limit("A plan", 2 * MIB)
PROMPT = Limit("A prompt", 512 * KIB)
COMMENT = Limit("A comment", 64 * KIB)
DESCRIPTION = Limit("A description", 64 * KIB)
IMAGE = Limit("An image", 5 * MIB)
REQUEST = Limit("A request", 10 * MIB)
TICKETS_PER_PLAN = 250
MOST_LABELS = 20


def one_line(text: str, what: str, *, longest: int, required: bool = True) -> str:
    line = " ".join(part.strip() for part in storable(text, what).strip().splitlines())
    if required and not line:
        raise Refused(f"{what} cannot be empty.")
    if len(line) > longest:
        raise Refused(f"{what} can be at most {longest} characters; this one has {len(line)}.")
    return line


def labels(names: Iterable[str]) -> list[str]:
    """Each once, whatever its case, and no empty one."""
    cleaned: dict[str, str] = {}
    for name in names:
        if line := one_line(name, "A label", longest=50, required=False):
            cleaned.setdefault(line.casefold(), line)
    if len(cleaned) > MOST_LABELS:
        raise Refused(f"There can be at most {MOST_LABELS} labels.")
    return list(cleaned.values())


def clip(text: str, longest: int) -> str:
    """Text from a program or a model, made safe to store and cut to size."""
    if len(text) > longest:
        text = f"{text[:longest]}… ({len(text) - longest:,} more characters)"
    return repaired(text)


def storable(text: str, what: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Refused(f"{what} holds a broken Unicode character. Remove it.") from None
    if "\0" in text:
        raise Refused(f"{what} holds a NUL character. It must be plain text.")
    return text


def clip_output(text: str, length: int) -> str:
    """A program's output, without its colours."""
    return clip(re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", text), length)
