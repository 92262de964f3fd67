"""Finding the task or the project that a person means."""

import re
from pathlib import Path

from banto.client.connection import Json, Server
from banto.client.errors import Code, Failure
from workspaces.git import remotes
from workspaces.git.wrapper import maybe


def task(server: Server, name: str) -> Json:
    """By its key, its id or its address."""
    if number := re.fullmatch(rf"(?:{re.escape(server.url)}/tasks/)?([0-9]{{1,18}})(/.*)?", name):
        found = server.maybe(f"/tasks/{number[1]}")
    else:
        found = next((t for t in server.every("/tasks", q=name) if t["key"] == name.upper()), None)
    if found is None:
        raise Failure(f"You have no task {name}. `banto task list` shows them.", Code.NOT_FOUND)
    return found


def project(server: Server, name: str | None) -> Json:
    """With no name: this folder's, or else the only one."""
    projects = server.every("/projects")
    if name:
        wanted = name.lower()
        found = [
            p for p in projects if wanted in (str(p["id"]), p["key"].lower(), p["name"].lower())
        ]
    else:
        found = of_folder(server, projects, Path.cwd()) or projects
    if len(found) == 1:
        return found[0]
    if not projects:
        raise Failure(f"You are on no project yet. See {server.url}.", Code.NOT_FOUND)
    keys = ", ".join(one["key"] for one in found or projects)
    raise Failure(
        f"Name one of these with --project: {keys}.", Code.USAGE if found else Code.NOT_FOUND
    )


def of_folder(server: Server, projects: list[Json], folder: Path) -> list[Json]:
    """Matched here, so that the server hears nothing of other repositories."""
    listed = maybe(folder, "config", "--get-regexp", r"^remote\..*\.url$") or ""
    names = {remotes.name_of(line.partition(" ")[2]) for line in listed.splitlines()}
    if server.is_on_this_machine:
        common = maybe(folder, "rev-parse", "--path-format=absolute", "--git-common-dir")
        names.add(remotes.name_of(common or ""))
    names.discard("")
    return [one for one in projects if names & {one["remote"], remotes.name_of(one["repository"])}]
