"""Adding a project, and changing its settings."""

import re
import shutil
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import transaction

from workspaces import access, crypto, events, files, limits, nodes, placement, plugins
from workspaces.errors import Refused
from workspaces.git import remotes, repositories
from workspaces.git.wrapper import LONG
from workspaces.models import Project, User
from workspaces.models.projects import GITHUB_TRACKER, LOCAL_TRACKER

MOST_APPROVALS = 20
HIGHEST_CAP = 100_000


def create_project(
    *, by: User, repository: str, name: str = "", github_repository: str = "", token: str = ""
) -> Project:
    access.require_admin(by)
    repository = limits.one_line(repository, "The repository", longest=2000)
    name = name.strip() or re.split(r"[/:]", repository.rstrip("/"))[-1].removesuffix(".git")
    project = Project(repository=repository, is_clone=remotes.is_url(repository))
    _assign(project, name=name, github_repository=github_repository, token=token)
    for field, value in _find(project).items():
        setattr(project, field, value)
    project.github_repository = project.github_repository or project.origin_repository
    _follow_repository(project)
    with transaction.atomic():
        project.key = _free_key(project.name)
        project.save()
    for admin in access.people_in(project):
        events.recheck_access(admin)  # so that their dashboards listen to it
    return project


def update_project(project: Project, *, by: User, **changes: Any) -> None:
    """Takes any of the names that `_assign` knows."""
    access.require_admin(by)
    base_branch, fields = project.base_branch, try_out(project, **changes)
    if project.base_branch != base_branch:
        node = placement.for_reading(project)
        nodes.ask(node, "workspaces.jobs.require_branch", project.pk, project.base_branch)
    project.save(update_fields=fields)


def try_out(project: Project, **changes: Any) -> list[str]:
    """Check and set the changes, without saving them. Returns the fields that they touch."""
    had_repository, tracker = bool(project.github_repository), project.tracker
    fields = _assign(project, **changes)
    # Naming a repository, or taking it away, is a choice of tracker unless one was made too.
    if project.tracker == tracker and had_repository != bool(project.github_repository):
        _follow_repository(project)
    if project.tracker == GITHUB_TRACKER and not project.github_repository:
        raise Refused("Name the GitHub repository that issues go to, or choose another tracker.")
    return [*fields, "tracker"]


def _follow_repository(project: Project) -> None:
    if project.tracker in (GITHUB_TRACKER, LOCAL_TRACKER):
        project.tracker = GITHUB_TRACKER if project.github_repository else LOCAL_TRACKER


def _find(project: Project) -> dict[str, Any]:
    """Have a node that runs agents inspect the repository: this one first, then the others."""
    candidates = sorted(placement.working_nodes(), key=lambda node: not node.is_here)
    if not (candidates or settings.MAX_AGENTS):
        raise Refused("No node that runs agents is up. Start one, then add the project.")
    arguments, refusals = (str(project.uid), project.repository, project.encrypted_token), []
    for node in (candidates[:1] if project.is_clone else candidates) or [nodes.here()]:
        try:
            facts = nodes.ask(node, "workspaces.jobs.inspect_repository", *arguments, timeout=LONG)
        except Refused as refused:
            refusals.append(refused)
        else:
            return {"node": node, **facts}
    raise refusals[0]


def inspect(uid: str, repository: str, encrypted_token: str) -> dict[str, Any]:
    """The fields of a project that come from its repository, which is cloned here if a URL."""
    is_clone = remotes.is_url(repository)
    project = Project(
        uid=uid, repository=repository, is_clone=is_clone, encrypted_token=encrypted_token
    )
    try:
        if is_clone:
            remotes.check_url(repository)
            repositories.clone(repository, project.git_dir, credential=project.git_credential)
        else:
            project.repository = str(repositories.locate(repository))
        base = repositories.default_branch(project.git_dir, credential=project.git_credential)
    except Refused:
        if is_clone:
            shutil.rmtree(project.git_dir, ignore_errors=True)
        raise
    origin = repositories.origin_url(project.git_dir)
    return {
        "repository": project.repository,
        "base_branch": base,
        "has_remote": bool(origin),
        "remote_name": remotes.name_of(origin)[:2000],
        "origin_repository": _github_name(origin),
    }


def _assign(project: Project, **changes: Any) -> list[str]:
    """Check and set each value. Returns the names of the fields that were set."""
    cleaners: dict[str, Callable[[Any], object]] = {
        "name": lambda value: limits.one_line(value, "The name", longest=100),
        "base_branch": lambda value: repositories.check_branch_name(value.strip()),
        "plan_folder": lambda value: files.clean_path(
            limits.one_line(value, "The plan folder", longest=200)
        ),
        "model": lambda value: limits.one_line(value, "The model", longest=200, required=False),
        "plan_instructions": lambda value: limits.DESCRIPTION.check(value).strip(),
        "spending_cap": _clean_cap,
        "tracker": _clean_tracker,
        "tracker_target": lambda value: limits.one_line(
            value, "The target", longest=200, required=False
        ),
        "github_repository": _clean_github_repository,
        "token": crypto.encrypt_token,
        "required_approvals": _clean_approvals,
        "require_resolved_threads": bool,
    }
    fields = {"encrypted_token" if name == "token" else name: name for name in changes}
    for field, name in fields.items():
        setattr(project, field, cleaners[name](changes[name]))
    return list(fields)


def _clean_github_repository(value: str) -> str:
    value = limits.one_line(value, "The GitHub repository", longest=200, required=False)
    name = _github_name(value) or value
    if name and not remotes.GITHUB_NAME.fullmatch(name):
        raise Refused("Write the GitHub repository as owner/name, such as kura/billing-service.")
    return name


def _clean_approvals(value: int | str) -> int:
    if str(value) not in map(str, range(MOST_APPROVALS + 1)):
        raise Refused(f"The number of approvals must be from 0 to {MOST_APPROVALS}.")
    return int(value)


def _clean_cap(value: float | str | None) -> float | None:
    if value in (None, ""):
        return None
    with suppress(ValueError):
        if 0.01 <= (cap := float(str(value))) <= HIGHEST_CAP:
            return cap
    raise Refused(f"The spending cap must be from $0.01 to ${HIGHEST_CAP:,}, or empty for none.")


def _clean_tracker(key: str) -> str:
    if key not in plugins.trackers:
        raise Refused(f"The tracker must be one of: {', '.join(plugins.trackers)}.")
    return key


def _github_name(url: str) -> str:
    return remotes.github_name(url, host=remotes.github_host(settings.GITHUB_API_URL))


def _free_key(name: str) -> str:
    letters = re.sub(r"[^A-Z]", "", unicodedata.normalize("NFKD", name).upper())[:3] or "TSK"
    taken = set(Project.objects.filter(key__startswith=letters).values_list("key", flat=True))
    candidates = [letters, *(f"{letters}{number}" for number in range(2, len(taken) + 2))]
    return next(key for key in candidates if key not in taken)
