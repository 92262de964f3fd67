"""Finding text by its substrings, since Japanese has no spaces to split words at.

Width and case are folded on both sides, so that ｶｰﾄﾞ finds カード and É finds é.
"""

import re
import unicodedata
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Exists, Func, OuterRef, Q, QuerySet, TextField
from django.db.models.lookups import Contains

from workspaces import limits
from workspaces.models import Label, Task

MOST_TERMS = 10
KEY = re.compile(r"([a-z]+\d*)-(\d{1,9})")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


class Folded(Func):
    template = "LOWER(NORMALIZE(%(expressions)s, NFKC))"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="BANTO_FOLD(%(expressions)s)", **extra)


def teach_sqlite(connection: BaseDatabaseWrapper, **signal_arguments: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function(
            "BANTO_FOLD", 1, lambda text: text and fold(text), deterministic=True
        )


def terms_of(query: str) -> list[str]:
    """Words, and phrases in double quotes. A match must have them all."""
    text = fold(limits.one_line(query, "A search", longest=200, required=False))
    found = (phrase or word for phrase, word in re.findall(r'["“「]([^"”」]+)["”」]|(\S+)', text))
    return list(dict.fromkeys(found))[:MOST_TERMS]


def holds(field: str, term: str) -> Q:
    return Q(Contains(Folded(field), term))


def tasks_with(terms: list[str], tasks: QuerySet[Task]) -> QuerySet[Task]:
    for term in terms:
        labelled = Label.objects.filter(holds("name", term), tasks=OuterRef("pk"))
        found = holds("title", term) | holds("description", term) | Q(Exists(labelled))
        if key := KEY.fullmatch(term):
            found |= Q(project__key=key[1].upper(), number=int(key[2]))
        tasks = tasks.filter(found)
    return tasks


def excerpt(text: str, terms: list[str]) -> tuple[int, list[tuple[str, bool]]]:
    """The number of the line with most of the terms, and that line in parts: (text, is a term)."""
    lines = fold(text).split("\n")
    index = max(range(len(lines)), key=lambda at: sum(term in lines[at] for term in terms))
    line = unicodedata.normalize("NFKC", text.split("\n")[index]).strip()
    pattern = re.compile(f"({'|'.join(map(re.escape, terms))})", re.IGNORECASE)
    start = max(0, first.start() - 60) if (first := pattern.search(line)) else 0
    shown = ("…" if start else "") + line[start : start + 200] + "…" * (len(line) > start + 200)
    return index + 1, [(part, bool(at % 2)) for at, part in enumerate(pattern.split(shown))]
