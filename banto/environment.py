"""Reading banto's environment variables, with an error that names the one that is wrong."""

import os
import secrets
import tempfile
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured


def data_dir() -> Path:
    chosen = os.environ.get("BANTO_DATA_DIR") or platformdirs.user_data_dir("banto")
    # Resolved, because the guard refuses a plan file that is reached through any link.
    path = Path(chosen).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to {path} ({error.strerror}). Set BANTO_DATA_DIR to a folder you own."
        ) from error
    return path


def kept_random(path: Path, *, size: int) -> str:
    """A random value that is made on first use and read from `path` ever after."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_hex(size))
            draft.flush()
            # A link never replaces, so processes that start together agree on one value.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def address(name: str, *, default: str = "", schemes: tuple[str, ...] = ("https", "http")) -> str:
    value = os.environ.get(name, "").strip().rstrip("/") or default
    try:
        parts = urlsplit(value)
        valid = parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if value and not valid:
        raise ImproperlyConfigured(f"{name} must be a full address, such as {schemes[0]}://host.")
    return value


def public_url() -> str:
    url = address("BANTO_URL")
    if urlsplit(url).path:
        raise ImproperlyConfigured("BANTO_URL cannot have a path. Give banto a host of its own.")
    return url


class Smtp(NamedTuple):
    scheme: str
    host: str
    port: int
    user: str
    password: str


def smtp() -> Smtp:
    """With no mail server, its host is empty."""
    ports = {"smtp+starttls": 587, "smtps": 465, "smtp": 25}
    parts = urlsplit(address("BANTO_SMTP_URL", schemes=tuple(ports)))
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    port = parts.port or ports.get(parts.scheme, 0)
    return Smtp(parts.scheme, parts.hostname or "", port, user, password)


def count(name: str, *, default: int, least: int = 1) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def log_level(*, default: str) -> str:
    level = os.environ.get("BANTO_LOG_LEVEL", "").strip().upper() or default
    if level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
        raise ImproperlyConfigured("BANTO_LOG_LEVEL must be debug, info, warning or error.")
    return level


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    listed = os.environ.get(name, "").replace(",", " ").split()
    try:
        return [ip_network(one, strict=False) for one in listed]
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} must list addresses or networks, such as 127.0.0.1,10.0.0.0/8."
        ) from None


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "banto.db"}
    if url := os.environ.get("BANTO_DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            raise ImproperlyConfigured(
                "BANTO_DATABASE_URL must look like postgres://user:password@host/name."
            ) from None
    if config["ENGINE"].endswith("sqlite3"):
        config["CONN_MAX_AGE"] = None  # A new connection has to read the whole schema.
        config["OPTIONS"] = {
            # A deferred transaction that later writes fails at once, whatever the time-out.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # Each thread would cache 2 MB, which the system caches anyway and any write voids.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-512",
        }
    else:  # A database that has gone without a word must not hold a thread for minutes.
        patience = {"connect_timeout": 5, "tcp_user_timeout": 15_000, "keepalives_idle": 15}
        config["OPTIONS"] = patience | config.get("OPTIONS", {})
    return config
