"""The file itself: a zip that is written whole or not at all, and checked before it is used."""

import json
import os
import shutil
import stat
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote_to_bytes

from banto.backup.manifest import FORMAT, Manifest
from workspaces.errors import Refused

MANIFEST = "banto-backup.json"
# zipfile has no one error for a file that it cannot make sense of.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)


class Writer:
    def __init__(self, file: zipfile.ZipFile, scratch: Path) -> None:
        self.file, self.scratch = file, scratch
        self.names: set[str] = set()
        self.warnings: list[str] = []

    def open(self, name: str, *, mode: int = 0o600, compress: bool = True) -> IO[bytes]:
        # Quoted, because a file's name need not be text.
        entry = zipfile.ZipInfo(quote(os.fsencode(name)), time.gmtime()[:6])
        entry.external_attr = (stat.S_IFREG | mode) << 16
        entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        self.names.add(name)
        return self.file.open(entry, "w", force_zip64=True)

    def add_file(self, name: str, path: Path, *, compress: bool = True) -> None:
        """A regular file that is still there. The first of one name wins."""
        try:
            mode = path.lstat().st_mode
            if name in self.names or not stat.S_ISREG(mode):
                return
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self._leave_out(error)
            return
        with (
            open(descriptor, "rb") as source,
            self.open(name, mode=mode & 0o777, compress=compress) as target,
        ):
            shutil.copyfileobj(source, target)

    def add_folder(self, name: str, folder: Path, *, compress: bool = True) -> None:
        for parent, _, names in os.walk(folder, onerror=self._leave_out):
            for path in (Path(parent, one) for one in names):
                self.add_file(f"{name}/{path.relative_to(folder)}", path, compress=compress)

    def add_manifest(self, manifest: Manifest) -> None:
        with self.open(MANIFEST) as target:
            target.write(manifest.model_dump_json(indent=1).encode())

    def _leave_out(self, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            self.warnings.append(f"{error.filename} was left out: {error.strerror}.")


class Reader:
    def __init__(self, file: zipfile.ZipFile, manifest: Manifest) -> None:
        self.file, self.manifest = file, manifest

    def open(self, name: str) -> IO[bytes]:
        try:
            return self.file.open(quote(name))
        except KeyError:
            raise damaged(f"it lacks {name}") from None

    def extract(self, prefixes: tuple[str, ...], folder: Path) -> None:
        for entry in self.file.infolist():
            if _name(entry).startswith(prefixes) and not entry.is_dir():
                path = folder / _name(entry)
                path.parent.mkdir(parents=True, exist_ok=True)
                with self.file.open(entry) as source, path.open("wb") as target:
                    shutil.copyfileobj(source, target)
                path.chmod(entry.external_attr >> 16 & 0o777 | 0o600)


@contextmanager
def create(path: Path) -> Iterator[Writer]:
    try:
        _require_free(path)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".banto-backup-") as scratch:
            draft = Path(scratch, "draft")
            draft.touch(mode=0o600)
            with draft.open("wb") as raw:
                with zipfile.ZipFile(raw, "w") as file:
                    yield Writer(file, Path(scratch))
                raw.flush()
                os.fsync(raw.fileno())
            _require_free(path)
            draft.rename(path)
    except OSError as error:
        raise Refused(
            f"Could not write {path}: {error.strerror}. No backup was made. "
            "Choose a folder that exists, is yours and has room."
        ) from error


@contextmanager
def read(path: Path) -> Iterator[Reader]:
    try:
        raw = path.open("rb")
    except OSError as error:
        raise Refused(f"Could not read {path}: {error.strerror}.") from error
    with raw:
        try:
            if raw.read(2) != b"PK":
                raise _foreign(path)
            file = zipfile.ZipFile(raw)
            manifest = _manifest(file, path)
            _check_entries(file)
        except DAMAGE as error:
            raise damaged("it is cut short, or has been changed") from error
        yield Reader(file, manifest)


def damaged(how: str) -> Refused:
    return Refused(f"The backup is damaged: {how}. Copy it again, or use another.")


def too_new(release: object) -> Refused:
    return Refused(f"The backup was made by a newer banto ({release}). Upgrade this one first.")


def _foreign(path: Path) -> Refused:
    return Refused(f"{path} is not a file that `banto backup` made.")


def _manifest(file: zipfile.ZipFile, path: Path) -> Manifest:
    if MANIFEST not in file.namelist():
        raise _foreign(path)
    match said := json.loads(file.read(MANIFEST)):
        case {"format": int(number)} if number > FORMAT:
            raise too_new(said.get("release"))
    return Manifest.model_validate(said)


def _check_entries(file: zipfile.ZipFile) -> None:
    for name in map(_name, file.infolist()):
        if name.startswith("/") or ".." in name.split("/") or "\0" in name:
            raise damaged(f"it names a file outside the data folder, {name!r}")
    if broken := file.testzip():
        raise damaged(f"{broken} does not match its checksum")


def _name(entry: zipfile.ZipInfo) -> str:
    return os.fsdecode(unquote_to_bytes(entry.filename))


def _require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise Refused(f"{path} exists, and a backup replaces nothing. Choose another name.")
