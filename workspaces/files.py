"""The one helper through which the server reads and writes in worktrees.

A repository is other people's input. Any of its paths may be a link to the server's secrets, a
pipe that never ends or a file of gigabytes, so each step of a path is opened without following.
"""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from workspaces.errors import Refused, TooLarge
from workspaces.limits import Limit


def clean_path(relative: str) -> str:
    """`relative` in its plain form, if it stays below its root and out of git's own folder."""
    path = PurePosixPath(relative)
    names = [part.lower() for part in path.parts]
    if not names or path.is_absolute() or ".." in names or ".git" in names or "\0" in relative:
        raise Refused(f"{relative!r} is not a path inside the repository.")
    return str(path)


def read(root: Path, relative: str, *, limit: Limit, follow_links: bool = False) -> bytes | None:
    """A regular file's bytes, or None if there is none. Links never lead out of `root`."""
    if follow_links:
        target = Path(os.path.realpath(root / clean_path(relative)))
        if not target.is_relative_to(root):
            raise Refused(f"{relative} is a link that leaves the worktree.")
        relative = str(target.relative_to(root))
    try:
        with _parent(root, relative) as (folder, name):
            _require_regular(folder, name, relative)
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with open(os.open(name, flags, dir_fd=folder), "rb") as file:
                data = file.read(limit.size + 1)
    except FileNotFoundError:
        return None
    if len(data) > limit.size:
        raise TooLarge(f"{relative} is too large. {limit.message}")
    return data


def write(root: Path, relative: str, data: bytes) -> None:
    """Replace a file in one step, making its folders if need be."""
    with _parent(root, relative, create=True) as (folder, name):
        with suppress(FileNotFoundError):
            _require_regular(folder, name, relative)
        draft = f".banto-{secrets.token_hex(6)}.tmp"
        try:
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
            with open(os.open(draft, flags, 0o666, dir_fd=folder), "wb") as file:
                file.write(data)
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft, dir_fd=folder)


def names(root: Path, folder: str) -> list[str]:
    """The regular files directly in a folder."""
    try:
        with _parent(root, f"{folder}/_") as (descriptor, _), os.scandir(descriptor) as entries:
            return sorted(item.name for item in entries if item.is_file(follow_symlinks=False))
    except FileNotFoundError:
        return []


def stamp(path: Path | str) -> str:
    """A cheap value that changes whenever the file does. Empty if there is no file."""
    try:
        found = os.lstat(path)
    except OSError:
        return ""
    return f"{found.st_ino}:{found.st_mode}:{found.st_size}:{found.st_mtime_ns}"


def survey(root: Path) -> dict[str, str]:
    """The stamp of every file and link below `root`, ignored ones included."""
    stamps = {}
    for folder, subfolders, filenames in os.walk(root):
        links = [name for name in subfolders if os.path.islink(f"{folder}/{name}")]
        for name in filenames + links:
            path = f"{folder}/{name}"
            stamps[path.removeprefix(f"{root}/")] = stamp(path)
    return stamps


@contextmanager
def _parent(root: Path, relative: str, *, create: bool = False) -> Iterator[tuple[int, str]]:
    """An open descriptor of the folder that holds `relative`, and the last name in it."""
    *folders, name = clean_path(relative).split("/")
    opened = []
    try:
        opened.append(os.open(root, os.O_RDONLY | os.O_DIRECTORY))
        for folder in folders:
            if create:
                with suppress(FileExistsError):
                    os.mkdir(folder, dir_fd=opened[-1])
            if not stat.S_ISDIR(os.lstat(folder, dir_fd=opened[-1]).st_mode):
                raise Refused(
                    f"banto cannot use {relative}, because {folder} is a link or a file, not a "
                    "real folder. Replace it, or choose another plan folder in the settings."
                )
            flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
            opened.append(os.open(folder, flags, dir_fd=opened[-1]))
        yield opened[-1], name
    except FileNotFoundError:
        raise
    except OSError as error:
        raise Refused(f"banto cannot use {relative}: {error.strerror}.") from error
    finally:
        for descriptor in opened:
            os.close(descriptor)


def _require_regular(folder: int, name: str, relative: str) -> None:
    if not stat.S_ISREG(os.lstat(name, dir_fd=folder).st_mode):
        raise Refused(f"{relative} is a link or a special file. Replace it with a regular file.")
