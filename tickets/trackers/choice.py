"""The trackers that there are, and which one a project or an issue uses."""

import pkgutil
from importlib import import_module

from tickets import trackers
from tickets.trackers.base import Tracker, TrackerError
from workspaces import access, plugins
from workspaces.errors import Conflict, Refused
from workspaces.models import Project, User

_by_key: dict[str, type[Tracker]] = {}


def register(tracker: type[Tracker]) -> None:
    _by_key[tracker.key] = plugins.trackers[tracker.key] = tracker


def discover() -> None:
    for module in pkgutil.walk_packages(trackers.__path__, f"{trackers.__name__}."):
        import_module(module.name)
    for tracker in sorted(Tracker.__subclasses__(), key=lambda one: one.name):
        register(tracker)


def kind(key: str) -> type[Tracker]:
    if key not in _by_key:
        raise Conflict(f"This server has no tracker “{key}”. Choose another in the settings.")
    return _by_key[key]


def target_of(project: Project) -> str:
    return kind(project.tracker).target_of(project)


def open_for(project: Project) -> Tracker:
    return kind(project.tracker)(project, target_of(project))


def check(project: Project, *, by: User) -> str:
    access.require_admin(by)
    return try_out(project)


def try_out(project: Project) -> str:
    try:
        with open_for(project) as tracker:
            return tracker.check()
    except TrackerError as error:
        raise Refused(str(error)) from error
