"""Reading remote addresses."""

import re
from urllib.parse import urlsplit

from workspaces.errors import Refused

SCP_LIKE = re.compile(r"(?:[\w.-]+@)?(?P<host>\w[\w.-]*):(?!//|:)(?P<path>\S+)")
GITHUB_NAME = re.compile(r"[A-Za-z0-9][\w-]*/(?!\.+$)[\w.-]+", re.ASCII)


def is_url(repository: str) -> bool:
    if repository.startswith(("/", "~")):
        return False
    return "://" in repository or "::" in repository or bool(SCP_LIKE.fullmatch(repository))


def is_network_url(repository: str) -> bool:
    return is_url(repository) and not repository.startswith("file://")


def check_url(url: str) -> None:
    if SCP_LIKE.fullmatch(url):
        return
    try:
        parts = urlsplit(url)
    except ValueError:
        raise Refused("That is not a valid URL.") from None
    if parts.scheme not in ("https", "ssh", "file") or parts.netloc.startswith("-"):
        raise Refused("banto clones over https or ssh, or from this machine. Use such a URL.")
    if parts.password or (parts.username and parts.scheme == "https"):
        raise Refused(
            "Take the user name and password out of the URL, where they would be stored as plain "
            "text. Give a token instead, or set up git's credentials on the server."
        )


def name_of(url: str) -> str:
    """The same for every way of writing one remote, and without any credentials in it."""
    host, path = _host_and_path(url)
    path = path.rstrip("/").removesuffix(".git").rstrip("/")
    return f"{host}/{path.lstrip('/')}".lower() if host else path


def github_host(api_url: str) -> str:
    """The host that serves repositories for this API address."""
    return urlsplit(api_url).netloc.removeprefix("api.")


def github_name(url: str, *, host: str) -> str:
    """`owner/name` if the remote is on GitHub, else an empty string."""
    found_host, path = _host_and_path(url)
    name = path.strip("/").removesuffix(".git")
    hosts = {"github.com", "www.github.com", "ssh.github.com", host.partition(":")[0]}
    return name if found_host.lower() in hosts and GITHUB_NAME.fullmatch(name) else ""


def _host_and_path(url: str) -> tuple[str, str]:
    """Both are empty if it cannot be read."""
    if match := SCP_LIKE.fullmatch(url):
        return match["host"], match["path"]
    try:
        parts = urlsplit(url)
    except ValueError:
        return "", ""
    return parts.hostname or "", parts.path
