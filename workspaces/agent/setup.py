"""Making a worktree fit to run commands in: copied files, variables and the set-up script."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from workspaces import copied_files, events, limits, nodes
from workspaces.agent.process import CliProcess
from workspaces.errors import Refused
from workspaces.git import worktrees
from workspaces.models import Message, Turn, Workspace

LONGEST_RUN = 30 * 60
SHOWN_OUTPUT = 20_000


class Interrupted(Exception):
    pass


def variables(workspace: Workspace) -> dict[str, str]:
    """The project's own, and what keeps the agent's `git add` off the private files."""
    own = workspace.task.project.variables
    if not workspace.private_files:
        return own
    ignore = Path(settings.DATA_DIR, "excludes", str(workspace.pk))
    ignore.parent.mkdir(exist_ok=True)
    ignore.write_text(worktrees.exclude_patterns(workspace.folder, workspace.private_files))
    return {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "core.excludesFile",
        "GIT_CONFIG_VALUE_0": str(ignore),
        **own,
    }


def prepare(turn: Turn, workspace: Workspace) -> None:
    """The script runs once for each time that the worktree is made, until it succeeds."""
    project = workspace.task.project
    said = copied_files.put_in(workspace)
    if workspace.prepared_checkout == workspace.checkouts:
        return
    if said or project.setup_script.strip():
        turn.update(activity="Setting the worktree up")
        details = {"state": "running", "output": said}
        row = turn.session.messages.create(
            turn=turn, role=Message.Role.SETUP, text="Set-up", details=details
        )
        state = "failed"
        try:
            if project.setup_script.strip():
                _run(turn, workspace, row)
            state = "done"
        finally:
            _show(row, state=state)
    workspace.update(prepared_checkout=workspace.checkouts)


def _run(turn: Turn, workspace: Workspace, row: Message) -> None:
    folder, before = turn.session.folder, row.details["output"]
    script, log, launch = folder / "setup", folder / "setup.log", CliProcess(folder)
    text = workspace.task.project.setup_script
    script.write_text(text if text.startswith("#!") else f"#!/bin/sh -e\n{text}", encoding="utf-8")
    script.chmod(0o700)
    environment = os.environ | launch.environment("", variables(workspace), program=str(script))
    deadline = time.monotonic() + LONGEST_RUN
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [launch.script],
            cwd=workspace.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as process,
    ):
        try:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.3)
                _show(row, output=before + _end_of(log))
                if (
                    nodes.stopping.is_set()
                    or Turn.objects.filter(pk=turn.pk, stop_requested=True).exists()
                ):
                    raise Interrupted
                if time.monotonic() > deadline:
                    raise Refused(f"The set-up script was ended after {LONGEST_RUN // 60} minutes.")
        finally:
            process.terminate()
    if process.returncode:
        raise Refused(
            f"The set-up script failed with exit code {process.returncode}. Read its output, "
            "correct it under Commands in the project's settings, and retry."
        )


def _end_of(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - SHOWN_OUTPUT))
        text = file.read(SHOWN_OUTPUT).decode(errors="replace")
    return limits.clip_output(text, SHOWN_OUTPUT)


def _show(row: Message, **details: str) -> None:
    if row.details != row.details | details:
        row.update(details=row.details | details)
        events.publish(row.session.task, "chat.changed", board=False, sessionId=row.session_id)
