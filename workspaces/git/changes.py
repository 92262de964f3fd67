"""What a worktree changes, and bringing it up to its base."""

import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from workspaces.errors import Refused
from workspaces.git.wrapper import LONG, GitError, commit_of, git, maybe

DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--find-renames")


@dataclass(frozen=True)
class Change:
    """`status` is A, D, M, R or T. A binary file has no counts."""

    path: str
    old_path: str
    status: str
    added: int | None
    removed: int | None


class Comparison:
    """The files as they are now, untracked ones too, against where the branch left its base."""

    def __init__(self, folder: Path, since: str, env: dict[str, str]) -> None:
        self.folder, self.since, self.env = folder, since, env

    def files(self) -> list[Change]:
        listing = git(
            self.folder, *DIFF, "--raw", "--numstat", "-z", self.since, "--", env=self.env
        )
        fields, names = iter(listing.split("\0")), []
        changes: list[Change] = []
        for field in filter(None, fields):
            if field.startswith(":"):
                status, old = field.split()[-1][0], next(fields)
                names.append((next(fields) if status == "R" else old, old, status))
                continue
            added, removed, path = field.split("\t", 2)
            if not path:  # A rename has its two names in fields of their own.
                _, path = next(fields), next(fields)
            counts = (None, None) if added == "-" else (int(added), int(removed))
            changes.append(Change(*next(one for one in names if one[0] == path), *counts))
        return changes

    def patch(self, change: Change) -> str:
        return git(self.folder, *DIFF, self.since, "--", change.old_path, change.path, env=self.env)


@contextmanager
def compare(folder: Path, base: str) -> Iterator[Comparison]:
    """On a copy of the index, so that looking stages nothing."""
    index = Path(git(folder, "rev-parse", "--absolute-git-dir"), "index")
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": str(shutil.copy2(index, scratch))}
        # A nested repository with no commit is an error, and the other files are added regardless.
        with suppress(GitError):
            git(folder, "add", "--intent-to-add", "--ignore-errors", "--", ".", env=env)
        # In the middle of an update, what the base brought is not this branch's change.
        tips = ["HEAD", *(["MERGE_HEAD"] if commit_of(folder, "MERGE_HEAD") else [])]
        yield Comparison(folder, maybe(folder, "merge-base", base, *tips) or base, env)


def known_files(folder: Path) -> list[str]:
    """Tracked or not, but none that is ignored."""
    listing = maybe(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return list(filter(None, (listing or "").split("\0")))


def uncommitted(folder: Path, *, but: Collection[str]) -> list[str]:
    listing = git(folder, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return [entry[3:] for entry in listing.split("\0") if entry and entry[3:] not in but]


def count_commits(folder: Path, tip: str, *, beyond: str) -> int:
    return int(git(folder, "rev-list", "--count", tip, "--not", beyond, "--"))


def head(folder: Path) -> str:
    return git(folder, "rev-parse", "HEAD")


def is_tracked(folder: Path, path: str) -> bool:
    return bool(git(folder, "ls-tree", "--name-only", "HEAD", "--", path))


def unstage(folder: Path, *paths: str) -> None:
    if paths:
        git(folder, "reset", "--quiet", "HEAD", "--", *paths)


def conflicts(folder: Path) -> list[str]:
    listing = git(folder, "diff", "--name-only", "-z", "--diff-filter=U", "--no-ext-diff")
    return list(dict.fromkeys(filter(None, listing.split("\0"))))


def fast_forward(folder: Path, commit: str) -> bool:
    return maybe(folder, "merge", "--ff-only", "--quiet", commit) is not None


def merge(folder: Path, commit: str, *, message: str, author: tuple[str, str]) -> list[str]:
    """Returns the files that conflict. They are left with their markers, to be resolved."""
    if commit_of(folder, "MERGE_HEAD") or conflicts(folder):
        raise Refused("The last update's conflicts are not resolved and committed yet.")
    try:
        options = ("--no-edit", "--autostash", "--ff", "--no-gpg-sign", "-m", message)
        git(folder, "merge", *options, commit, author=author, timeout=LONG)
    except GitError:
        if not conflicts(folder):
            raise
    return conflicts(folder)
