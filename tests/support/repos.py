"""Real git repositories for tests."""

import shutil
import subprocess
from pathlib import Path

IDENTITY = ("-c", "user.name=Sample", "-c", "user.email=sample@example.com")


def git(folder, *args):
    command = ["git", *IDENTITY, "-c", "protocol.file.allow=always", *map(str, args)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.removesuffix("\n")


def write(folder, files):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def commit(folder, files, message="Change things"):
    write(folder, files)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def make(folder, files=None, *, branch="main"):
    folder.mkdir(parents=True)
    git(folder, "init", "--quiet", "-b", branch)
    commit(folder, files or {"app.py": "print('hello')\n", "README.md": "# Billing\n"}, "Begin")
    return folder


def add_origin(repository, bare, *, shown_as=None):
    """Give a repository a remote on disk. `shown_as` is the URL that it seems to have."""
    git(repository, "clone", "--quiet", "--bare", repository, bare)
    git(repository, "remote", "add", "origin", shown_as or bare)
    if shown_as:
        git(repository, "config", f"url.{bare}.insteadOf", shown_as)
    git(repository, "fetch", "--quiet", "origin")
    return bare


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def contents(folder):
    """Every file below a folder but git's own, with its bytes."""
    paths = (path for path in Path(folder).rglob("*") if ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths if path.is_file()}


def copy_files(source, target):
    """A new repository with the files that `source` tracks, or would if they were added."""
    for name in git(source, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (source / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / name, target / name)
    for command in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        git(target, *command)
