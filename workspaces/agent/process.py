"""The CLI's process: how it is started, and how it is ended."""

import os
import shlex
import shutil
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import claude_agent_sdk

from workspaces.agent import credentials, launcher, operator
from workspaces.errors import Refused


class CliProcess:
    def __init__(self, folder: Path) -> None:
        self.script = folder / "launch"
        self.pid_file = folder / "pid"
        command = shlex.join([sys.executable, "-I", "-S", launcher.__file__])
        self.script.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        self.script.chmod(0o700)
        self.pid_file.unlink(missing_ok=True)

    def environment(
        self, hook_token: str, given: Mapping[str, str], *, program: str = ""
    ) -> dict[str, str]:
        """What is added to the server's variables. The launcher then filters all but `given`."""
        variables = operator.variables() | credentials.variables()
        merged = {**os.environ, **variables}
        direct = [merged.get("NO_PROXY") or merged.get("no_proxy"), "127.0.0.1"]
        no_proxy = ",".join(filter(None, direct))
        return variables | {
            "NO_PROXY": no_proxy,
            "no_proxy": no_proxy,
            # A subagent in the background would outlive its turn.
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
            # Else an allowed call is resumed before a slow server of the repository's is up.
            "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "30000",
            "DISABLE_AUTOUPDATER": "1",
            "BANTO_HOOK_TOKEN": hook_token,
            "BANTO_PROGRAM": program or str(cli_path()),
            **{launcher.GIVEN + name: value for name, value in given.items()},
            "BANTO_PID_FILE": str(self.pid_file),
        }

    def kill(self) -> None:
        """Have the launcher end the program and all that it started."""
        with suppress(FileNotFoundError, ValueError, ProcessLookupError, PermissionError):
            pid = int(self.pid_file.read_text())
            self.pid_file.unlink()
            os.kill(pid, signal.SIGTERM)


def cli_path() -> Path:
    bundled = Path(claude_agent_sdk.__file__).parent / "_bundled" / "claude"
    if found := bundled if bundled.exists() else shutil.which("claude"):
        return Path(found)
    raise Refused("Claude Code is not bundled for this platform. Install it so that it is on PATH.")
