"""The one way banto runs git: with a time-out, no prompts and none of the repository's programs."""

import os
import re
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from weakref import WeakSet

from workspaces.errors import Refused

LONG = 600  # seconds, for commands that copy a whole repository
MOST_OUTPUT = 64 * 1024 * 1024

SETTINGS = {
    "core.fsmonitor": "false",
    "core.quotePath": "false",
    "color.ui": "false",
    "log.showSignature": "false",
    "submodule.recurse": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
}
# Anything else that starts with GIT_ could point git at another repository or program.
KEPT_GIT_VARIABLES = (
    "GIT_SSH",
    "GIT_SSL_",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
)
SECRET_VARIABLES = ("BANTO_", "ANTHROPIC_", "CLAUDE_")
WANTS_PASSWORD = re.compile(
    r"could not read (Username|Password)|Authentication failed|returned error: 40[13]"
    r"|Repository not found|Permission denied \(",
    re.IGNORECASE,
)
TOKEN_HELPER = '!f() { echo username=x-access-token; echo "password=$BANTO_GIT_TOKEN"; }; f'

_running: WeakSet[subprocess.Popen[bytes]] = WeakSet()


class GitError(Refused):
    output = ""  # the end of what it printed, line for line

    @property
    def wants_password(self) -> bool:
        return bool(WANTS_PASSWORD.search(str(self)))


@dataclass(frozen=True)
class Credential:
    host: str
    token: str = field(repr=False)


def git(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    timeout: float = 60,
    env: Mapping[str, str] | None = None,
    author: tuple[str, str] = ("banto", "banto@banto.invalid"),
    credential: Credential | None = None,
    hooks: bool = False,
) -> str:
    """Run git in `folder` and return what it printed, less the last newline.

    The server's own credentials are tried first, and `credential` only if they are refused.
    """
    settings = dict(SETTINGS) if hooks else {**SETTINGS, "core.hooksPath": os.devnull}
    variables = {**_environment(folder, author), **(env or {})}
    try:
        return _run(folder, args, stdin, timeout, variables, settings)
    except GitError as error:
        if credential is None or not error.wants_password:
            raise
    # The empty entry drops the server's helpers, which would otherwise store the token.
    settings["credential.helper"] = ""
    settings[f"credential.https://{credential.host}.helper"] = TOKEN_HELPER
    variables["BANTO_GIT_TOKEN"] = credential.token
    return _run(folder, args, stdin, timeout, variables, settings)


def maybe(folder: Path, *args: str) -> str | None:
    """For questions that git answers with its exit status."""
    try:
        return git(folder, *args)
    except GitError:
        return None


def commit_of(folder: Path, name: str) -> str | None:
    return maybe(folder, "rev-parse", "--verify", "-q", "--end-of-options", f"{name}^{{commit}}")


def end_all() -> None:
    """For a server that is about to exit. On SIGTERM git removes its lock files."""
    for process in list(_running):
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def _environment(folder: Path, author: tuple[str, str]) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GIT_", *SECRET_VARIABLES)) or name.startswith(KEPT_GIT_VARIABLES)
    }
    name, email = author
    return inherited | {
        "LC_ALL": "C",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "GCM_INTERACTIVE": "never",
        "SSH_ASKPASS_REQUIRE": "never",
        "GIT_ALLOW_PROTOCOL": "https:ssh:file",
        "GIT_LITERAL_PATHSPECS": "1",
        "GIT_OPTIONAL_LOCKS": "0",
        # A broken worktree must never be taken for part of a repository further up.
        "GIT_CEILING_DIRECTORIES": str(folder.parent),
        "GIT_AUTHOR_NAME": name,
        "GIT_AUTHOR_EMAIL": email,
        "GIT_COMMITTER_NAME": name,
        "GIT_COMMITTER_EMAIL": email,
    }


def _run(
    folder: Path,
    args: tuple[str, ...],
    stdin: bytes,
    timeout: float,
    variables: dict[str, str],
    settings: dict[str, str],
) -> str:
    options = [part for item in settings.items() for part in ("-c", "=".join(item))]
    # Files, not pipes: output of any size costs no memory, and a stray child cannot block us.
    with TemporaryFile() as output, TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                ["git", *options, *args],
                cwd=folder,
                env=variables,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=errors,
                start_new_session=True,  # no terminal to prompt on, and one group to end
            )
        except (OSError, ValueError) as error:
            raise GitError(f"git cannot run in {folder}: {error}") from error
        with process:
            _running.add(process)
            try:
                process.communicate(stdin, timeout)
            except subprocess.TimeoutExpired:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise GitError(f"git {args[0]} gave no answer in {timeout:g} seconds.") from None
        if process.returncode:
            errors.seek(0)
            said = errors.read(MOST_OUTPUT).decode(errors="replace")
            failure = GitError(_tidy(said[:4000], args[0]))
            failure.output = _without_passwords(said[-20_000:])
            raise failure
        output.seek(0)
        return os.fsdecode(output.read(MOST_OUTPUT)).removesuffix("\n")


def _tidy(stderr: str, command: str) -> str:
    lines = [line for line in stderr.splitlines() if line.strip() and not line.startswith("hint:")]
    said = " ".join(re.sub(r"^(fatal|error): ", "", line) for line in lines)
    return f"git {command} failed: {_without_passwords(said).rstrip('.') or 'it gave no reason'}."


def _without_passwords(text: str) -> str:
    """A remote's own URL may have one."""
    return re.sub(r"://[^/@\s]+@", "://", text)
