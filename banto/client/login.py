"""Which server to use, and the token for it."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs

from banto.client import disk
from banto.client.errors import Code, Failure

DEFAULT_URL = "http://127.0.0.1:8000"


def path() -> Path:
    return platformdirs.user_config_path("banto") / "login.json"


def clean_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
    except ValueError:
        pass
    raise Failure(f"“{url}” is not a full address, such as {DEFAULT_URL}.", Code.USAGE)


def chosen() -> tuple[str, str]:
    """A kept token goes only to the server that it is for."""
    kept = _read()
    url = clean_url(os.environ.get("BANTO_URL") or kept["url"])
    if token := os.environ.get("BANTO_TOKEN", "").strip() or kept["tokens"].get(url):
        return url, token
    raise Failure(f"Run `banto login {url}` first, or set BANTO_TOKEN.", Code.NOT_ALLOWED)


def keep(url: str, token: str) -> None:
    _write(url, _read()["tokens"] | {url: token})


def forget(given: str | None) -> str:
    """Returns the server whose token is gone. No other server becomes the chosen one by it."""
    kept = _read()
    url = clean_url(given or os.environ.get("BANTO_URL") or kept["url"])
    if kept["tokens"].pop(url, None) is None:
        raise Failure(f"No token is kept for {url}.", Code.NOT_ALLOWED)
    _write(kept["url"], kept["tokens"])
    return url


def _write(url: str, tokens: dict[str, str]) -> None:
    disk.replace(path(), json.dumps({"url": url, "tokens": tokens}))
    path().chmod(0o600)


def _read() -> dict[str, Any]:
    try:
        found = json.loads(path().read_bytes())
        return {"url": str(found["url"]), "tokens": dict(found["tokens"])}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {"url": DEFAULT_URL, "tokens": {}}
