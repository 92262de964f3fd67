"""A project's repository: finding or cloning it, and its branches."""

import os
import re
import shutil
import tempfile
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from workspaces.errors import Refused, TooLarge
from workspaces.git.wrapper import LONG, Credential, GitError, commit_of, git, maybe
from workspaces.limits import Limit

NO_COMMIT = "This repository has no commit yet. Make a first commit, then try again."
NO_ACCESS = (
    "The remote wants a password, or has no such repository. Check the address, then give the "
    "project a token that can reach it, or set up git's credentials or an ssh key on the server."
)


@dataclass(frozen=True)
class Start:
    commit: str
    warning: str = ""


def locate(path: str) -> Path:
    """The top of the repository at a path that a person typed."""
    try:
        folder = Path(path).expanduser()
        found = folder.is_absolute() and folder.is_dir()
    except (OSError, RuntimeError):
        found = False
    if not found:
        raise Refused(
            f"There is no folder {path} on the server. Give the full path of a git repository, "
            "or a URL to clone."
        )
    folder = folder.resolve()
    try:
        git(folder, "rev-parse", "--git-dir")
    except GitError as error:
        if "not a git repository" not in str(error):
            raise
        top = next((parent for parent in folder.parents if (parent / ".git").exists()), None)
        remedy = f"Did you mean {top}?" if top else "Run `git init` there and commit something."
        raise Refused(f"{folder} is not a git repository. {remedy}") from None
    return folder


def clone(url: str, target: Path, *, credential: Credential | None) -> None:
    """Make a bare copy whose branches are the remote's, under origin/. All or nothing."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=target.parent, prefix="cloning-"))
    try:
        git(draft, "init", "--bare", "--quiet")
        git(draft, "remote", "add", "--", "origin", url)
        git(draft, "fetch", "--quiet", "origin", credential=credential, timeout=LONG)
        draft.rename(target)
    except GitError as error:
        remedy = NO_ACCESS if error.wants_password else "Check the URL and the server's network."
        raise Refused(f"Could not clone {url}. {remedy} {error}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def origin_url(repository: Path) -> str:
    return maybe(repository, "config", "--get", "remote.origin.url") or ""


def default_branch(repository: Path, *, credential: Credential | None) -> str:
    existing = branches(repository)
    if not existing:
        raise Refused(NO_COMMIT)
    candidates = [
        maybe(repository, "symbolic-ref", "refs/remotes/origin/HEAD")
        or _remote_head(repository, credential),
        maybe(repository, "symbolic-ref", "HEAD") or "",
        *("main", "master"),
    ]
    names = (_short(candidate) for candidate in candidates)
    return next((name for name in names if name in existing), existing[0])


def branches(repository: Path) -> list[str]:
    """Local and remote branches by their plain names, the most recently used first."""
    refs = git(
        repository,
        *("for-each-ref", "--sort=-committerdate", "--format=%(refname)"),
        *("refs/heads", "refs/remotes/origin"),
    )
    return [name for name in dict.fromkeys(map(_short, refs.splitlines())) if name != "HEAD"]


def check_branch_name(name: str) -> str:
    plain = len(name) <= 255 and not name.startswith("-") and name.isprintable()
    if not plain or maybe(Path("/"), "check-ref-format", f"refs/heads/{name}") is None:
        raise Refused(f"{name[:100]!r} is not a valid branch name.")
    return name


def fresh_start(
    repository: Path, branch: str, *, credential: Credential | None, timeout: float = 120
) -> Start:
    """The newest commit of a branch: the remote's if it has one, else the local one."""
    remote_ref, warning = f"refs/remotes/origin/{branch}", ""
    if origin_url(repository):
        try:
            git(
                repository,
                *("fetch", "--quiet", "--no-tags", "--no-write-fetch-head"),
                *("origin", f"+refs/heads/{branch}:{remote_ref}"),
                credential=credential,
                timeout=timeout,
            )
        except GitError as error:
            if "couldn't find remote ref" not in str(error):
                warning = f"Started from the last known {branch}, which may be behind. {error}"
    remote, local = commit_of(repository, remote_ref), commit_of(repository, f"refs/heads/{branch}")
    if remote and local and git(repository, "rev-list", "-1", f"{remote}..{local}"):
        warning = warning or f"Started from origin/{branch}, without your unpushed local commits."
    if commit := remote or local:
        return Start(commit, warning)
    if not branches(repository):
        raise Refused(NO_COMMIT)
    raise Refused(
        f"The repository has no branch {branch}. Start from another branch, or change the base "
        "branch in the project's settings."
    )


def last_known(repository: Path, branch: str) -> str | None:
    remote = commit_of(repository, f"refs/remotes/origin/{branch}")
    return remote or commit_of(repository, f"refs/heads/{branch}")


def new_branch_name(repository: Path, key: str, title: str) -> str:
    """A free name such as bil-42-retry-payments. The key alone serves any title."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    slug = re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")
    if len(slug) > 40:
        slug = slug[:41].rpartition("-")[0] or slug[:40]
    first = name = f"{key.lower()}-{slug}".rstrip("-")
    taken = {branch.lower().partition("/")[0] for branch in branches(repository)}
    for number in range(2, len(taken) + 2):
        if name in taken:
            name = f"{first}-{number}"
    return name


def files_in(repository: Path, commit: str, folder: str) -> list[str]:
    """The paths of the regular files directly in a folder of a commit."""
    listing = git(repository, "ls-tree", "-z", commit, "--", f"{folder}/")
    return [entry.partition("\t")[2] for entry in listing.split("\0") if entry.startswith("100")]


def all_files(repository: Path, commit: str) -> list[str]:
    return git(repository, "ls-tree", "-r", "-z", "--name-only", commit, "--").split("\0")


def changed_files(repository: Path, since: str, commit: str) -> list[str]:
    """What `commit` has changed since it parted from `since`."""
    options = ("-z", "--name-only", "--no-renames", "--no-ext-diff")
    return git(repository, "diff", *options, f"{since}...{commit}", "--").split("\0")


def read_file(repository: Path, commit: str, path: str, *, limit: Limit) -> bytes | None:
    """A regular file of a commit, or None if it has none at that path."""
    entry = git(repository, "ls-tree", "--long", commit, "--", path).split()
    if not entry or not entry[0].startswith("100"):
        return None
    _, _, blob, size = entry[:4]
    if int(size) > limit.size:
        raise TooLarge(f"{path} is too large. {limit.message}")
    # The wrapper drops a last newline, which the size brings back.
    return os.fsencode(git(repository, "cat-file", "blob", blob)).ljust(int(size), b"\n")


def _remote_head(repository: Path, credential: Credential | None) -> str:
    try:
        answer = git(
            repository, "ls-remote", "--symref", "origin", "HEAD", credential=credential, timeout=10
        )
    except GitError:
        return ""
    return answer.split()[1] if answer.startswith("ref: ") else ""


def _short(ref: str) -> str:
    return re.sub(r"^refs/(heads|remotes/origin)/", "", ref)
