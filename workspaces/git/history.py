"""git log, blame and show for an agent that has no shell."""

from pathlib import Path

from workspaces.errors import Refused
from workspaces.files import clean_path
from workspaces.git.wrapper import commit_of, git, maybe

NO_DRIVERS = ("--no-ext-diff", "--no-textconv")


def log(
    folder: Path, *, revision: str = "HEAD", path: str = "", search: str = "", limit: int = 30
) -> str:
    options = [f"--max-count={limit}", "--date=short", "--format=%h %ad %an: %s"]
    if search:
        options.append(f"-S{search}")
    commit = _shared_commit(folder, revision)
    return git(folder, "log", *NO_DRIVERS, *options, commit, "--", *_paths(folder, path))


def show(folder: Path, *, revision: str, path: str = "", whole_file: bool = False) -> str:
    commit, paths = _shared_commit(folder, revision), _paths(folder, path)
    if whole_file and paths:
        return git(folder, "cat-file", "blob", f"{commit}:{paths[0]}")
    return git(folder, "show", *NO_DRIVERS, "--stat", "--patch", commit, "--", *paths)


def blame(folder: Path, *, path: str, start_line: int = 1, end_line: int | None = None) -> str:
    lines = f"-L{start_line},{end_line or ''}"
    return git(
        folder, "blame", "--no-textconv", "--date=short", lines, "HEAD", "--", *_paths(folder, path)
    )


def _shared_commit(folder: Path, revision: str) -> str:
    """Stashes, saved work and private branches share this repository, and are not the agent's."""
    commit = commit_of(folder, revision)
    if commit and (
        maybe(folder, "merge-base", "--is-ancestor", commit, "HEAD") is not None
        or git(folder, "for-each-ref", "--count=1", f"--contains={commit}", "refs/remotes")
    ):
        return commit
    raise Refused(f"{revision!r} is not a commit of this branch or of a remote branch.")


def _paths(folder: Path, path: str) -> list[str]:
    if path in ("", ".", str(folder)):
        return []
    return [clean_path(path.removeprefix(f"{folder}/"))]
