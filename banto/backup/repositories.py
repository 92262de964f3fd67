"""Putting the git work of an archive back: clones are made again, and others only added to."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from banto.backup.manifest import Manifest, Repository
from workspaces.errors import Refused
from workspaces.git import bundles, repositories, worktrees
from workspaces.git.wrapper import GitError
from workspaces.models import Project


def locate(manifest: Manifest, moved: Mapping[str, str]) -> dict[str, Path]:
    """Where each repository that was added by its path is now, by its project's key."""
    paths = {one.key: one.location for one in manifest.repositories if not one.is_clone}
    found = {}
    for key, path in (paths | dict(moved)).items():
        try:
            found[key] = repositories.locate(path)
        except Refused:
            raise Refused(
                f"The work of project {key} belongs in a git repository at {path}, and there is "
                f"none. Clone it or run `git init` there, or pass --repository {key}=PATH."
            ) from None
    return found


def restore(manifest: Manifest, extracted: Path, local: Mapping[str, Path]) -> list[str]:
    """Clones are made under `extracted`/data. Returns warnings."""
    warnings = []
    for entry in manifest.repositories:
        try:
            if entry.is_clone:
                name = Project(uid=entry.uid, is_clone=True).git_dir.name
                repository = extracted / "data/repositories" / name
                bundles.make_bare(
                    repository, object_format=entry.object_format, origin=entry.location
                )
                bundles.set_refs(repository, _read(entry, extracted, repository))
            else:
                for worktree in manifest.worktrees:
                    if worktree.project == entry.uid:
                        worktrees.forget(local[entry.key], Path(worktree.path))
                warnings += _add_to(local[entry.key], entry, extracted)
                warnings += _shared_with_original(local[entry.key], entry, manifest)
        except GitError as error:
            raise Refused(f"Could not restore the repository of {entry.key}. {error}") from error
    return warnings


def _add_to(repository: Path, entry: Repository, extracted: Path) -> list[str]:
    refs, present = _read(entry, extracted, repository), bundles.refs(repository, "refs/banto")
    saved = {ref: refs[ref] for ref in refs if ref.startswith("refs/banto/")}
    bundles.set_refs(repository, saved | present)
    warnings = []
    for ref, commit in refs.items():
        if ref.startswith("refs/heads/") and not bundles.advance(repository, ref, commit):
            branch = ref.removeprefix("refs/heads/")
            kept = f"refs/banto/saved/{branch}/{commit[:12]}-branch"
            bundles.set_refs(repository, {kept: commit})
            warnings.append(
                f"The branch {branch} in {repository} has other commits or is checked out, and "
                f"was left as it is. The backup's commits are on {kept}."
            )
    return warnings


def _shared_with_original(repository: Path, entry: Repository, manifest: Manifest) -> list[str]:
    """A warning, if the backup's worktrees still stand on this repository's branches."""
    common = bundles.common_dir(repository)
    for folder in (Path(one.path) for one in manifest.worktrees if one.project == entry.uid):
        if worktrees.is_sound(folder) and bundles.common_dir(folder) == common:
            return [
                f"The original in {folder.parents[1]} still has worktrees of {repository}, on the "
                "same branches as this copy's. A commit in either installation would move the "
                "other's branch. Stop the original and leave its worktrees alone, or restore into "
                f"another folder with --repository {entry.key}=PATH naming a clone."
            ]
    return []


def _read(entry: Repository, extracted: Path, repository: Path) -> dict[str, str]:
    source, target = extracted / entry.lfs_name, bundles.common_dir(repository) / "lfs/objects"
    for file in source.glob("*/*/*"):
        copy = target / file.relative_to(source)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            # git-lfs trusts the name, so half a file must never have it.
            Path(shutil.copy(file, copy.with_suffix(".part"))).rename(copy)
    return bundles.read(extracted / entry.bundle_name, repository)
