"""Making, repairing and removing a worktree. Nothing here touches the person's own checkout."""

import os
import re
import shutil
import stat
import tempfile
import time
from pathlib import Path

from workspaces.errors import Refused
from workspaces.git.remotes import is_network_url
from workspaces.git.repositories import origin_url
from workspaces.git.wrapper import LONG, Credential, GitError, commit_of, git, maybe


def add(
    repository: Path, folder: Path, branch: str, *, start: str, credential: Credential | None
) -> None:
    """Check `branch` out in `folder`, making the branch at `start` if there is none."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    forget(repository, folder)
    made_branch = _ensure_branch(repository, branch, start)
    force = ["--force"] if _is_held_by_a_twin(repository, folder, branch) else []
    try:
        git(
            repository,
            *("worktree", "add", "--quiet", *force, str(folder), branch),
            credential=credential,  # LFS files are downloaded during the checkout
            timeout=LONG,
        )
    except GitError as error:
        if made_branch:
            maybe(repository, "branch", "-D", branch)
        raise Refused(f"The worktree could not be made. {error} Fix that, then retry.") from error


def add_submodules(folder: Path, *, credential: Credential | None) -> str:
    """Check submodules out. Returns a warning if that failed."""
    if not (folder / ".gitmodules").exists():
        return ""
    # A repository from the network must not pull in others that lie on this server.
    protocols = "https:ssh" if is_network_url(origin_url(folder)) else "https:ssh:file"
    try:
        git(
            folder,
            *("submodule", "update", "--quiet", "--init", "--recursive", "--checkout"),
            env={"GIT_ALLOW_PROTOCOL": protocols, "GIT_LITERAL_PATHSPECS": "0"},
            credential=credential,
            timeout=LONG,
        )
    except GitError as error:
        return f"Some submodules are missing from the worktree. {error}"
    return ""


def is_sound(folder: Path) -> bool:
    return folder.is_dir() and maybe(folder, "rev-parse", "--show-toplevel") == str(folder)


def adopt(repository: Path, folder: Path, branch: str, *, start: str) -> None:
    """Make git know again a worktree that it has forgotten, leaving its files as they are."""
    maybe(repository, "worktree", "repair", str(folder))
    if is_sound(folder):
        return
    _ensure_branch(repository, branch, start)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        empty = Path(scratch, folder.name)
        git(repository, "worktree", "add", "--quiet", "--no-checkout", str(empty), branch)
        (empty / ".git").replace(folder / ".git")
    git(repository, "worktree", "repair", str(folder))
    git(folder, "reset", "--quiet", timeout=LONG)


def set_aside(folder: Path) -> Path:
    """Move a folder that is in the way, since it may hold somebody's files."""
    return folder.rename(folder.with_name(f"{folder.name}.found-{time.time_ns()}"))


def ignored_files(folder: Path) -> list[str]:
    """Those that are not inside a folder that is ignored as a whole."""
    options = ("--others", "--ignored", "--exclude-standard", "--directory", "-z")
    paths = git(folder, "ls-files", *options, timeout=LONG).split("\0")
    return [path for path in paths if path and not path.endswith("/")]


def count_unsaved(folder: Path, *, safe: list[str]) -> tuple[int, int]:
    """How many files are uncommitted, and how many commits neither a remote nor `safe` has."""
    options = ("--porcelain", "--untracked-files=all")
    status = git(folder, "status", *options, timeout=10, env={"GIT_OPTIONAL_LOCKS": "0"})
    beyond = ("HEAD", "--not", "--remotes", *safe)
    commits = git(folder, "rev-list", "--count", "--ignore-missing", *beyond, "--")
    return len(status.splitlines()), int(commits)


def exclude_patterns(folder: Path, paths: list[str]) -> str:
    """The person's own list of files for git to ignore, with these added."""
    chosen = maybe(folder, "config", "--path", "core.excludesFile")
    own = Path(chosen) if chosen else Path.home() / ".config/git/ignore"
    patterns = ("/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", path) for path in paths)
    return "\n".join([own.read_text(errors="replace") if own.is_file() else "", *patterns, ""])


def require_unlocked(folder: Path) -> None:
    if Path(git(folder, "rev-parse", "--absolute-git-dir"), "locked").exists():
        raise Refused(f"The worktree is locked. Run `git worktree unlock {folder}`, then retry.")


def remove(repository: Path, folder: Path, branch: str, *, saved_tip: str) -> None:
    """Remove a worktree that the caller has saved, and its branch if that has not moved since.

    The folder is renamed first, so a failure never leaves half a worktree to be saved again.
    """
    trash = folder.with_name(f"{folder.name}.removing")
    try:
        if folder.exists():
            _delete(trash)
            folder.rename(trash)
        forget(repository, folder)
        if commit_of(repository, f"refs/heads/{branch}") == saved_tip:
            maybe(repository, "branch", "-D", branch)  # git keeps one that is checked out elsewhere
        _delete(trash)
    except OSError as error:
        raise Refused(
            f"The work is saved, but {error.filename} could not be removed: {error.strerror}. "
            "Fix that on the server, then retry."
        ) from error


def _delete(folder: Path) -> None:
    if not folder.exists():
        return
    # Build tools leave read-only folders behind.
    for parent, _, _ in os.walk(folder):
        if not os.access(parent, os.W_OK):
            os.chmod(parent, stat.S_IRWXU)
    shutil.rmtree(folder)


def _ensure_branch(repository: Path, branch: str, start: str) -> bool:
    """Whether the branch had to be made."""
    missing = not commit_of(repository, f"refs/heads/{branch}")
    if missing:
        git(repository, "branch", "--no-track", branch, start)
    return missing


def _is_held_by_a_twin(repository: Path, folder: Path, branch: str) -> bool:
    """By the same worktree in the data folder that a backup came from, and by nobody else."""
    records = git(repository, "worktree", "list", "--porcelain").split("\n\n")
    holders = [
        Path(lines[0].removeprefix("worktree "))
        for lines in (record.split("\n") for record in records)
        if f"branch refs/heads/{branch}" in lines
    ]
    return bool(holders) and all(one.parts[-2:] == folder.parts[-2:] for one in holders)


def forget(repository: Path, folder: Path) -> None:
    """Drop git's record of one missing worktree. `prune` would also drop the person's own."""
    if not folder.exists():
        maybe(repository, "worktree", "remove", str(folder))
