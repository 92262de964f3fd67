"""A repository's refs in one file, for a backup, and back into a repository."""

import shutil
from collections.abc import Collection
from pathlib import Path

from workspaces.git.wrapper import LONG, GitError, commit_of, git


def common_dir(repository: Path) -> Path:
    return Path(git(repository, "rev-parse", "--path-format=absolute", "--git-common-dir"))


def object_format(repository: Path) -> str:
    return git(repository, "rev-parse", "--show-object-format")


def make_bare(folder: Path, *, object_format: str, origin: str = "") -> None:
    folder.mkdir(parents=True)
    git(folder, "init", "--bare", "--quiet", f"--object-format={object_format}")
    if origin:
        git(folder, "remote", "add", "--", "origin", origin)


def borrow(repository: Path, scratch: Path) -> None:
    """Make `scratch` see the repository's objects, so that refs can be set without touching it."""
    make_bare(scratch, object_format=object_format(repository))
    common = common_dir(repository)
    (scratch / "objects/info/alternates").write_bytes(bytes(common / "objects") + b"\n")
    if (common / "shallow").exists():
        shutil.copyfile(common / "shallow", scratch / "shallow")


def refs(repository: Path, *patterns: str) -> dict[str, str]:
    listing = git(repository, "for-each-ref", "--format=%(objectname) %(refname)", *patterns)
    pairs = (line.split(" ", 1) for line in listing.split("\n") if line)
    return {name: target for target, name in pairs}


def set_refs(repository: Path, targets: dict[str, str]) -> None:
    lines = "".join(f"update {name} {target}\n" for name, target in targets.items())
    git(repository, "update-ref", "--stdin", stdin=lines.encode(errors="surrogateescape"))


def write(scratch: Path, file: Path, *, published: Collection[str]) -> None:
    """Every ref, with its whole history. A partial clone lacks some of what is `published`."""
    create = ("bundle", "create", "--quiet", str(file), "--all")
    try:
        git(scratch, *create, timeout=LONG)
    except GitError:
        left_out = "".join(f"^{commit}\n" for commit in published)
        git(scratch, *create, "--stdin", stdin=left_out.encode(), timeout=LONG)


def read(file: Path, repository: Path) -> dict[str, str]:
    """Add the bundle's objects to the repository, and return its refs without setting any."""
    listing = git(repository, "bundle", "unbundle", str(file), timeout=LONG)
    pairs = (line.split(" ", 1) for line in listing.split("\n") if line)
    return {name: target for target, name in pairs}


def advance(repository: Path, ref: str, commit: str) -> bool:
    """Have a branch hold `commit`, unless that would drop commits or move someone's checkout."""
    tip = commit_of(repository, ref)
    if tip and not git(repository, "rev-list", "-1", commit, "--not", tip, "--"):
        return True
    try:
        flags = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        git(repository, "fetch", *flags, ".", f"{commit}:{ref}")
    except GitError:
        return False
    return True
