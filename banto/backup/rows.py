"""Every row as a line of JSON, which reads the same from and into SQLite and PostgreSQL."""

import base64
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import connection, models, transaction

from banto.backup import archive, schema
from banto.backup.manifest import Table
from workspaces.characters import repaired
from workspaces.errors import Refused

BATCH_BYTES = 4 * 1024 * 1024


@contextmanager
def snapshot() -> Iterator[None]:
    """Queries in the block see one moment, and keep no writer waiting."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def dump(apps: Apps, writer: archive.Writer) -> dict[str, Table]:
    tables = {}
    for model in schema.tables(apps):
        table = tables[model._meta.db_table] = Table(columns=_columns(model), rows=0)
        rows = model._base_manager.order_by("pk").values_list(*table.columns)
        with writer.open(_file_of(model)) as file:
            for row in rows.iterator(chunk_size=20):  # One row can be several megabytes.
                file.write(json.dumps(row, default=_as_text).encode() + b"\n")
                table.rows += 1
    return tables


def load(apps: Apps, reader: archive.Reader) -> list[str]:
    """In the caller's transaction, at whose end references are checked. Returns warnings."""
    tables, listed = schema.tables(apps), reader.manifest.tables
    if {model._meta.db_table: sorted(_columns(model)) for model in tables} != {
        name: sorted(table.columns) for name, table in listed.items()
    }:
        raise Refused(
            f"The backup's tables are not those of any release. Restore it with the banto that "
            f"made it ({reader.manifest.release})."
        )
    mended: Counter[str] = Counter()
    with connection.cursor() as cursor:
        for model in tables:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for model in tables:
            with reader.open(_file_of(model)) as file:
                _insert(model, listed[model._meta.db_table], file, mended)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
    return [
        f"{count} of the values of {field} had a NUL or were too long for PostgreSQL, and were "
        "made to fit. The backup still has them as they were."
        for field, count in mended.items()
    ]


def _insert(
    model: type[models.Model], table: Table, lines: Iterable[bytes], mended: Counter[str]
) -> None:
    """In plain SQL, because saving a model would stamp it with the present time."""
    by_name = {field.attname: field for field in model._meta.fields}
    fields, quote = [by_name[name] for name in table.columns], connection.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} "
        f"({', '.join(quote(str(field.column)) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    for batch in _batches(lines):
        try:
            rows = [
                [_stored(*pair, mended) for pair in zip(fields, json.loads(line), strict=True)]
                for line in batch
            ]
        except (ValueError, TypeError, ValidationError) as error:
            raise archive.damaged(f"{_file_of(model)} cannot be read") from error
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)
    if model._base_manager.count() != table.rows:
        raise archive.damaged(f"{_file_of(model)} should have {table.rows} rows")


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line)) > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _stored(field: "models.Field[Any, Any]", value: Any, mended: Counter[str]) -> Any:
    value = None if value is None else field.to_python(value)
    if connection.vendor == "postgresql":
        fitting = _storable(value)
        if isinstance(field, models.CharField) and fitting:
            fitting = fitting[: field.max_length]
        if fitting != value:
            mended[str(field)] += 1
        value = fitting
    return field.get_db_prep_save(value, connection)


def _storable(value: Any) -> Any:
    """SQLite takes a NUL anywhere, and half a surrogate pair in JSON."""
    if isinstance(value, str):
        return repaired(value)
    if isinstance(value, list):
        return [_storable(one) for one in value]
    if isinstance(value, dict):
        return {_storable(name): _storable(one) for name, one in value.items()}
    return value


def _as_text(value: object) -> str:
    """What each field's `to_python` reads back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _columns(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.fields]


def _file_of(model: type[models.Model]) -> str:
    return f"rows/{model._meta.db_table}.jsonl"
