"""Committing one file, and pushing a branch."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from workspaces.errors import Refused
from workspaces.git import changes
from workspaces.git.repositories import NO_ACCESS, origin_url
from workspaces.git.wrapper import LONG, Credential, GitError, commit_of, git, maybe


def commit_file(
    folder: Path, branch: str, path: str, data: bytes, *, message: str, author: tuple[str, str]
) -> str:
    """Commit exactly these bytes at `path`, and nothing else. Returns the branch's new tip.

    It uses a scratch index and no hooks or filters, so other staged work stays staged and no
    formatter can change what was approved. Repeating it makes no second commit.
    """
    ref = _require_on(folder, branch)
    parent = git(folder, "rev-parse", ref)
    blob = git(folder, "hash-object", "-w", "--no-filters", "--stdin", stdin=data)
    stage = ("update-index", "--add", "--cacheinfo", "100644", blob, path)
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": f"{scratch}/index"}
        git(folder, "read-tree", parent, env=env)
        git(folder, *stage, env=env)
        tree = git(folder, "write-tree", env=env)
    git(folder, *stage)
    if tree == git(folder, "rev-parse", f"{parent}^{{tree}}"):
        return parent
    commit = git(folder, "commit-tree", tree, "-p", parent, stdin=message.encode(), author=author)
    git(folder, "update-ref", "-m", message.partition("\n")[0], ref, commit, parent)
    return commit


def commit_all(
    folder: Path,
    branch: str,
    *,
    but: Sequence[str],
    message: str,
    author: tuple[str, str],
    env: Mapping[str, str],
) -> None:
    """Commit whatever is left, if anything is. The repository's hooks run."""
    _require_on(folder, branch)
    for path in changes.conflicts(folder):
        if maybe(folder, "grep", "--quiet", "-E", "^(<{7}|>{7}) ", "--", path) is not None:
            raise Refused(f"{path} still has conflict markers. Have the agent resolve them first.")
    left = "\0".join(changes.uncommitted(folder, but=but))
    if left:
        # Only these, so that not even a private file's content is stored in the repository.
        git(
            folder,
            "update-index",
            "--add",
            "--remove",
            "-z",
            "--stdin",
            stdin=os.fsencode(f"{left}\0"),
            timeout=LONG,
        )
    changes.unstage(folder, *but)
    if (
        commit_of(folder, "MERGE_HEAD")
        or maybe(folder, "diff", "--cached", "--quiet", "--no-ext-diff") is None
    ):
        git(
            folder,
            "commit",
            "--quiet",
            "--file=-",
            stdin=message.encode(),
            author=author,
            env=env,
            hooks=True,
            timeout=LONG,
        )


def require_not_committed(folder: Path, paths: Sequence[str], *, since: str) -> None:
    found = (
        git(folder, "log", "--format=%h", "-1", "HEAD", "--not", since, "--", *paths)
        if paths
        else ""
    )
    if found:
        raise Refused(
            f"Commit {found} holds one of {', '.join(paths)}, which must stay out of git. "
            "Have the agent take it out."
        )


def _require_on(folder: Path, branch: str) -> str:
    ref = f"refs/heads/{branch}"
    if maybe(folder, "symbolic-ref", "--quiet", "HEAD") != ref:
        raise Refused(f"The worktree has left its branch. Run `git switch {branch}` in {folder}.")
    return ref


def push(folder: Path, branch: str, *, credential: Credential | None, hooks: bool) -> None:
    """Push the branch to origin, never by force."""
    if not origin_url(folder):
        raise Refused("The repository has no remote named origin. Add one, then push again.")
    ref = f"refs/heads/{branch}"
    try:
        git(
            folder,
            *("push", "--quiet", "origin", f"{ref}:{ref}"),
            credential=credential,
            hooks=hooks,
            timeout=LONG,
        )
    except GitError as error:
        remedy = NO_ACCESS if error.wants_password else ""
        if "[rejected]" in str(error):
            remedy = f"The remote's branch has other commits. Run `git pull` in {folder} first."
        raise Refused(f"Could not push {branch}. {remedy} {error}") from error
