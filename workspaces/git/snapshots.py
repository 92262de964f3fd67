"""Saving all the work in a worktree on a ref, and bringing it back.

A snapshot is shaped like a stash: a commit of the files, untracked ones included, whose parents
are HEAD and a commit of the index. Its message is JSON that names the checked-out branch and the
repositories nested inside. Their objects would vanish with the worktree, so they are fetched into
the project's repository, under `<ref>-nested/<number>/`.
"""

import json
import shutil
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from workspaces.git.worktrees import exclude_patterns
from workspaces.git.wrapper import LONG, GitError, commit_of, git, maybe

NESTED_REF = "refs/banto/snapshot"


def new_ref(branch: str) -> str:
    return f"refs/banto/saved/{branch}/{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def save(repository: Path, folder: Path, branch: str, ref: str, *, but: Sequence[str] = ()) -> None:
    """Put the branch's commits, and whatever `folder` holds if it is still there, on `ref`."""
    tip = commit_of(repository, f"refs/heads/{branch}")
    if tip:
        git(repository, "update-ref", f"{ref}-branch", tip)
    if folder.exists():
        git(repository, "update-ref", ref, _snapshot(repository, folder, ref, but))


def branch_tip(repository: Path, ref: str) -> str | None:
    return commit_of(repository, f"{ref}-branch")


def restore(repository: Path, folder: Path, ref: str) -> str:
    """Bring saved work back into a fresh worktree. Returns a warning if not all of it fits."""
    snapshot = commit_of(repository, ref)
    if snapshot is None:
        return ""
    note = _note(repository, snapshot)
    head = commit_of(folder, "HEAD")
    if note["branch"] != _branch(folder) or head == commit_of(folder, f"{snapshot}^1"):
        _apply(repository, folder, snapshot, ref)
        return ""
    try:
        git(folder, "stash", "apply", "--quiet", snapshot, timeout=LONG)
    except GitError:
        return f"The branch has moved, and the saved work conflicts with it. All of it is in {ref}."
    _restore_nested(repository, folder, note["nested"], ref)
    return ""


def _snapshot(repository: Path, folder: Path, ref: str, but: Sequence[str] = ()) -> str:
    head = git(folder, "rev-parse", "HEAD")
    index = Path(git(folder, "rev-parse", "--absolute-git-dir"), "index")
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": f"{scratch}/index"}
        if index.exists():
            shutil.copy2(index, env["GIT_INDEX_FILE"])  # its time tells git which entries to trust
        if but:
            git(folder, "update-index", "--force-remove", "--", *but, env=env)
            Path(scratch, "ignore").write_text(exclude_patterns(folder, list(but)))
            env |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.excludesFile"}
            env |= {"GIT_CONFIG_VALUE_0": f"{scratch}/ignore"}
        # Half-way through a merge the index is no tree; the files still hold both sides.
        unmerged = git(folder, "ls-files", "--unmerged", env=env)
        staged = f"{head}^{{tree}}" if unmerged else git(folder, "write-tree", env=env)
        git(folder, "add", "--all", env=env, timeout=LONG)
        files = git(folder, "write-tree", env=env)
        entries = git(folder, "ls-files", "--stage", "-z", env=env).split("\0")

    links = [entry.partition("\t")[2] for entry in entries if entry.startswith("160000")]
    nested = [path for path in links if (folder / path / ".git").exists()]
    for number, path in enumerate(nested):
        inner, prefix = folder / path, f"{ref}-nested/{number}"
        git(inner, "update-ref", NESTED_REF, _snapshot(repository, inner, prefix))
        _copy_refs(inner, repository, f"+refs/*:{prefix}/*")

    note = json.dumps({"branch": _branch(folder), "nested": nested})
    index_commit = git(folder, "commit-tree", staged, "-p", head, "-m", "Staged changes")
    return git(
        folder,
        *("commit-tree", files, "-p", head, "-p", index_commit),
        stdin=f"Work saved by banto\n\n{note}\n".encode(),
    )


def _apply(repository: Path, folder: Path, snapshot: str, ref: str) -> None:
    note = _note(folder, snapshot)
    head = git(folder, "rev-parse", f"{snapshot}^1")
    if note["branch"] and commit_of(folder, note["branch"]) == head:
        git(folder, "symbolic-ref", "HEAD", note["branch"])
    else:
        git(folder, "update-ref", "--no-deref", "HEAD", head)
    git(folder, "read-tree", "--reset", "-u", snapshot, timeout=LONG)
    git(folder, "read-tree", f"{snapshot}^2")
    maybe(folder, "update-index", "-q", "--refresh")
    _restore_nested(repository, folder, note["nested"], ref)


def _restore_nested(repository: Path, folder: Path, paths: list[str], ref: str) -> None:
    for number, path in enumerate(paths):
        inner, prefix = folder / path, f"{ref}-nested/{number}"
        if not (inner / ".git").exists():
            inner.mkdir(parents=True, exist_ok=True)
            git(inner, "init", "--quiet")
        _copy_refs(repository, inner, f"+{prefix}/*:refs/*")
        _apply(repository, inner, git(inner, "rev-parse", NESTED_REF), prefix)


def _copy_refs(source: Path, target: Path, refspec: str) -> None:
    flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--update-head-ok"]
    git(target, "fetch", *flags, str(source), refspec, timeout=LONG)


def _branch(folder: Path) -> str:
    return maybe(folder, "symbolic-ref", "--quiet", "HEAD") or ""


def _note(folder: Path, snapshot: str) -> dict[str, Any]:
    note: dict[str, Any] = json.loads(git(folder, "log", "-1", "--format=%b", snapshot))
    return note
