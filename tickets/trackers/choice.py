"""Which tracker a publication goes to, and with whose token."""

import os
import re
import subprocess

from django.conf import settings

from tickets.trackers.base import Tracker, TrackerError
from tickets.trackers.github import GitHubTracker
from tickets.trackers.local import LocalTracker
from workspaces.errors import Refused
from workspaces.git.remotes import github_host
from workspaces.models import Project

NO_TOKEN = (
    "banto has no GitHub token. An admin can enter one in the project's settings, set "
    "GITHUB_TOKEN where banto runs, or run `gh auth login` there. Then publish again."
)


def open_tracker(project: Project, repository: str) -> Tracker:
    if not repository:
        return LocalTracker()
    return GitHubTracker(
        settings.GITHUB_API_URL,
        repository,
        github_token(project),
        write_interval=settings.GITHUB_WRITE_INTERVAL,
    )


def github_token(project: Project) -> str:
    try:
        token = project.token or os.environ.get("GITHUB_TOKEN", "").strip() or _token_from_gh()
    except Refused as refused:
        raise TrackerError(str(refused)) from refused
    # Anything else would end up in an HTTP library's error message, and so in the log.
    if not re.fullmatch(r"[!-~]+", token):
        raise TrackerError(NO_TOKEN)
    return token


def _token_from_gh() -> str:
    command = ["gh", "auth", "token", "--hostname", github_host(settings.GITHUB_API_URL)]
    try:
        result = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=10,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return result.stdout.strip()
