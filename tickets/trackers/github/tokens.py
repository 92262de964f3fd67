"""Whose token goes to GitHub."""

import os
import re
import subprocess

from django.conf import settings

from tickets.trackers.base import TrackerError
from workspaces.errors import Refused
from workspaces.git.remotes import github_host
from workspaces.models import Project

NO_TOKEN = (
    "banto has no GitHub token. An admin can enter one in the project's settings, set "
    "GITHUB_TOKEN where banto runs, or run `gh auth login` there. Then try again."
)


def token_of(project: Project) -> str:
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
