"""Bringing a backup back. One that fails leaves the data folder and the database empty."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from filelock import Timeout

from banto import database
from banto.backup import archive, repositories, rows, schema, settling, vacancy
from banto.backup.manifest import Manifest
from workspaces import nodes
from workspaces.errors import Refused
from workspaces.models import Node


def restore(
    path: Path, *, with_database: bool, with_disk: bool, moved: Mapping[str, str]
) -> tuple[Manifest, list[str]]:
    """Also returns warnings. `moved` has new paths of repositories, by their project's key."""
    with _nobody_serving(), database.schema_lock(), archive.read(path) as reader:
        manifest = reader.manifest
        _check(manifest, with_database=with_database, with_disk=with_disk)
        local = repositories.locate(manifest, moved) if with_disk else None
        try:
            warnings = _fill(reader, with_database=with_database, local=local)
        except OSError as error:
            raise Refused(
                f"Could not write to {error.filename or settings.DATA_DIR}: {error.strerror}. "
                "Nothing was restored."
            ) from error
        except DatabaseError as error:
            raise Refused(
                f"The database refused the backup: {error}. Nothing was restored."
            ) from error
        database.migrate()
        warnings += _take_identity(manifest) + settling.set_strays_aside()
        stopped = Node.objects.all() if with_database else Node.objects.filter(id=manifest.node_id)
        settling.end_what_ran(stopped)
        return manifest, warnings + (settling.check_out(manifest) if with_disk else [])


@contextmanager
def _nobody_serving() -> Iterator[None]:
    try:
        held = nodes.serving_lock().acquire()
    except Timeout:
        raise Refused(
            f"banto is serving {settings.DATA_DIR}. Stop it, or set BANTO_DATA_DIR to a new folder."
        ) from None
    with held:
        yield


def _check(manifest: Manifest, *, with_database: bool, with_disk: bool) -> None:
    if schema.unknown(manifest.migrations):
        raise archive.too_new(manifest.release)
    if with_database:
        vacancy.require_empty_database()
    else:
        database.migrate()
        vacancy.require_stopped_node(manifest)
    if with_disk:
        vacancy.require_empty_folder()
    else:
        vacancy.require_own_folder(manifest)


def _fill(
    reader: archive.Reader, *, with_database: bool, local: Mapping[str, Path] | None
) -> list[str]:
    """All is made ready aside, and the files move in as the rows are committed."""
    manifest, staging, warnings = reader.manifest, settings.DATA_DIR / "restoring", []
    shutil.rmtree(staging, ignore_errors=True)  # from one that was killed
    try:
        if local is not None:
            _stage(reader, staging)
            warnings += repositories.restore(manifest, staging, local)
        if with_database:
            schema.rebuild(manifest.migrations)
        apps = schema.models_at(schema.applied())
        with ExitStack() as undo:
            with transaction.atomic():
                warnings += rows.load(apps, reader) if with_database else []
                if local is not None:
                    settling.move_in(apps, manifest, local)
                    connection.check_constraints()
                    _put_in_place(staging / "data", undo)
            undo.pop_all()
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return warnings


def _stage(reader: archive.Reader, staging: Path) -> None:
    staging.mkdir(mode=0o700)
    (staging / "data").mkdir()
    reader.extract(("git/", *(f"data/{name}/" for name in vacancy.FOLDERS)), staging)
    for stale in staging.glob("data/sessions/*/pid"):  # By now it would name another process.
        stale.unlink()
    identity = {"node-id": reader.manifest.node_id, "secret-key": reader.manifest.secret_key}
    for name, value in identity.items():
        if value:
            (staging / "data" / name).write_text(value)
    for path in (staging / "data").iterdir():
        path.chmod(0o700 if path.is_dir() else 0o600)


def _put_in_place(staged: Path, undo: ExitStack) -> None:
    for source in list(staged.iterdir()):
        target = settings.DATA_DIR / source.name
        if target.exists():  # an empty folder, or an id or a key that nothing has used
            undo.callback(target.rename(staged.parent / f"was-{source.name}").rename, target)
        undo.callback(source.rename(target).rename, source)


def _take_identity(manifest: Manifest) -> list[str]:
    """Settings were read before the folder became this node."""
    settings.NODE_ID = manifest.node_id
    if manifest.secret_key and not os.environ.get("BANTO_SECRET_KEY"):
        settings.SECRET_KEY = manifest.secret_key
    if nodes.key_fingerprint() == manifest.key_fingerprint:
        return []
    remedy = "Unset BANTO_SECRET_KEY" if manifest.secret_key else "Set BANTO_SECRET_KEY as it was"
    return [f"The secret key is not the backup's, so stored tokens cannot be read. {remedy}."]
