"""A ticket's substance: all that its issue says, in parts that can be compared."""

from typing import Any

Substance = dict[str, Any]
# The parts of a substance, as the preview names them.
NAMES = {
    "title": "title",
    "work": "description",
    "criteria": "criteria",
    "context": "context",
    "decisions": "decisions",
    "notes": "approval notes",
    "labels": "labels",
    "assignees": "assignees",
    "milestone": "milestone",
    "blockers": "blockers",
    "members": "tickets",
}
# The parts that make up an issue's title and body, which a person may have edited in the tracker.
WRITTEN = NAMES.keys() - {"labels", "assignees", "milestone"}


def differences(sent: Substance, wanted: Substance) -> list[str]:
    return [key for key, value in wanted.items() if sent.get(key) != value]
