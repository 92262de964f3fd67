"""Queries whose SQL is written once.

Building a queryset and compiling it takes Django several times as long as running it takes the
database, and a task's page runs dozens. No result is kept: every call goes to the database.

The decorated function gives a queryset. It is run with stand-ins for its arguments, which may be
rows, numbers, texts, or lists of ids, so all it may do with them is filter by them. Of a row it
sees the id and the boolean fields, and it may branch on those fields.
"""

from collections.abc import Callable, Iterator
from copy import copy
from functools import wraps
from itertools import count
from typing import Any, TypeVar, TypeVarTuple

from django.core.exceptions import EmptyResultSet, ImproperlyConfigured
from django.db import connections
from django.db.models import BooleanField, Model, QuerySet

Arguments = TypeVarTuple("Arguments")
Row = TypeVar("Row")

# Numbers that no query holds by chance, and that fit every kind of integer column.
FIRST_MARKER = 2_000_000_000
LONGEST_LIST = 128


def rows(build: Callable[[*Arguments], QuerySet[Any, Row]]) -> Callable[[*Arguments], list[Row]]:
    statements: dict[object, _Statement] = {}

    @wraps(build)
    def run(*arguments: *Arguments) -> list[Row]:
        if any(isinstance(one, list) and len(one) > LONGEST_LIST for one in arguments):
            return list(build(*arguments))
        padded = [_padded(one) if isinstance(one, list) else one for one in arguments]
        if (shape := tuple(map(_shape, padded))) not in statements:
            statements[shape] = _Statement(build, padded)
        return statements[shape].run(padded)

    return run


def first(build: Callable[[*Arguments], QuerySet[Any, Row]]) -> Callable[[*Arguments], Row | None]:
    @rows
    def at_most_one(*arguments: *Arguments) -> QuerySet[Any, Row]:
        return build(*arguments)[:1]

    @wraps(build)
    def run(*arguments: *Arguments) -> Row | None:
        return next(iter(at_most_one(*arguments)), None)

    return run


def exists(build: Callable[[*Arguments], QuerySet[Any, Any]]) -> Callable[[*Arguments], bool]:
    @rows
    def at_most_one(*arguments: *Arguments) -> QuerySet[Any, Any]:
        return build(*arguments).order_by().values("pk")[:1]

    @wraps(build)
    def run(*arguments: *Arguments) -> bool:
        return bool(at_most_one(*arguments))

    return run


class _Statement:
    """All of banto that leans on how Django runs a queryset."""

    def __init__(self, build: Callable[..., QuerySet[Any, Any]], arguments: list[Any]) -> None:
        markers = count(FIRST_MARKER)
        stand_ins = [_stand_in(one, markers) for one in arguments]
        self.markers = [_value(one) for one in _flat(stand_ins)]
        self.queryset = build(*stand_ins)
        self.compiler = self.queryset.query.get_compiler(self.queryset.db)
        try:
            self.sql, self.parameters = self.compiler.as_sql()
        except EmptyResultSet:
            self.sql = ""
            return
        needed = {one for one in _flat(stand_ins) if not isinstance(one, Model)}
        if not needed <= set(self.parameters):
            raise ImproperlyConfigured("A prepared query may only filter by its arguments.")
        if build(*stand_ins).query.sql_with_params() != (self.sql, self.parameters):
            raise ImproperlyConfigured("A prepared query may depend on its arguments alone.")

    def run(self, arguments: list[Any]) -> list[Any]:
        if not self.sql:
            return []
        given = dict(zip(self.markers, _flat(arguments), strict=True))
        parameters = [_value(given[one]) if one in given else one for one in self.parameters]
        compiler: Any = copy(self.compiler)
        compiler.connection = connections[self.queryset.db]  # Each thread has its own.
        compiler.as_sql = lambda: (self.sql, parameters)
        queryset: Any = self.queryset.all()
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        # The rows of `task.plans` are given their task, which has to be the real one.
        queryset._known_related_objects = {
            field: {given[marker].pk: given[marker] for marker in markers}
            for field, markers in queryset._known_related_objects.items()
        }
        return list(queryset)


def _padded(ids: list[int]) -> list[int]:
    """So that a few statements serve lists of every length."""
    length = next(size for size in (0, 1, 4, 16, 64, LONGEST_LIST) if size >= len(ids))
    return ids + ids[-1:] * (length - len(ids))


def _shape(argument: object) -> object:
    if isinstance(argument, list):
        return len(argument)
    if isinstance(argument, Model):
        return argument._meta.model, *_flags(argument).values()
    return type(argument)


def _stand_in(argument: object, markers: Iterator[int]) -> object:
    if isinstance(argument, list):
        return [next(markers) for _ in argument]
    if isinstance(argument, Model):
        known = {"id": next(markers), **_flags(argument)}
        return argument._meta.model.from_db(argument._state.db, [*known], [*known.values()])
    if type(argument) not in (int, str):
        raise TypeError(f"A prepared query cannot take {argument!r}.")
    return str(next(markers)) if isinstance(argument, str) else next(markers)


def _flags(row: Model) -> dict[str, bool]:
    fields = (field for field in row._meta.fields if isinstance(field, BooleanField))
    return {field.attname: getattr(row, field.attname) for field in fields}


def _flat(arguments: list[Any]) -> list[Any]:
    return [each for one in arguments for each in (one if isinstance(one, list) else [one])]


def _value(argument: object) -> object:
    return argument.pk if isinstance(argument, Model) else argument
