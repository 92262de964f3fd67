"""Hosting a terminal, from its start until it ends or is suspended. That is one turn."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import wait
from datetime import datetime

from django.conf import settings
from django.utils import timezone

from workspaces import events, nodes, outages
from workspaces.agent import cli_settings, setup, turns
from workspaces.agent.process import CliProcess
from workspaces.agent.workflows import ToolPolicy, Workflow
from workspaces.errors import Refused
from workspaces.models import Scrollback, Session, Turn, Workspace
from workspaces.terminal import pty, state
from workspaces.terminal.relay import Relay

Status = Session.Status
TICK = 0.25
SAVE_EVERY = 10
# A working agent's spinner never rests this long. An interrupt fires no hook, so this is its sign.
SILENCE = 8
STORED = 256 * 1024
# Leaves any full-screen mode that the last process was in, and starts on a clean page.
NEW_PAGE = b"\x1b[?1049l\x1b[0m\x1b[999B" + b"\r\n" * 60 + b"\x1b[H"
RESUME_FAILED = "Claude Code could not resume its conversation. Start again for a fresh one."


def run(turn: Turn, workspace: Workspace, workflow: Workflow, policy: ToolPolicy) -> str:
    """Returns why it failed, or an empty string."""
    if events.loop is None:
        raise Refused("A terminal needs the node's own `banto serve`.")
    session, launch = turn.session, CliProcess(turn.session.folder)
    prompt_file = session.folder / "system-prompt.md"
    prompt_file.write_text(workflow.system_prompt(turn, workspace), encoding="utf-8")
    given = {"TERM": "xterm-256color", "COLORTERM": "truecolor", **setup.variables(workspace)}
    environment = os.environ | launch.environment(turns.mint_token(turn), given)
    command = [
        *(str(launch.script), "--settings", cli_settings.as_json(policy, workspace.node.hook_url)),
        *("--append-system-prompt-file", str(prompt_file), "--system-prompt-snapshot", "off"),
        *([f"--model={model}"] if (model := session.task.project.model) else []),
    ]
    try:
        while True:
            host = Host(turn, events.loop)
            with pty.running([*command, *host.arguments()], workspace.folder, environment) as (
                process,
                terminal,
            ):
                host.serve(terminal, stop=process.terminate)
            if not host.wants_restart:
                return host.failure(process.returncode)
    finally:
        workflow.finish(turn)


class Host:
    def __init__(self, turn: Turn, loop: asyncio.AbstractEventLoop) -> None:
        self.turn, self.session, self.loop = turn, turn.session, loop
        self.wants_restart = self.was_ended = False
        self.announced: set[int] = set()
        self.saved = 0, time.monotonic()

    def arguments(self) -> list[str]:
        session, waiting = self.session, list(self.session.undelivered)
        self.announced = {one.pk for one in waiting}
        self.turn.update(activity="In its terminal", resting_since=None)
        state.set_status(self.turn, Status.RUNNING if waiting else Status.IDLE)
        return [
            *("--permission-mode", session.permission_mode),
            *(["--resume", session.conversation_id] if session.conversation_id else []),
            *(["--", state.pointer_to(waiting)] if waiting else []),
        ]

    def serve(self, terminal: int, *, stop: Callable[[], None]) -> None:
        earlier = Scrollback.of(self.session.pk)
        self.relay = Relay(self.session.pk, terminal, earlier and earlier + NEW_PAGE)
        relaying = asyncio.run_coroutine_threadsafe(self.relay.run(), self.loop)
        try:
            while not wait([relaying], TICK).done and not self.was_ended:
                self.was_ended = outages.outlast(self._should_end, unless=nodes.stopping)
        finally:
            stop()
            if self.loop.is_running():  # It must let go of the terminal before that is closed.
                wait([relaying], 30)
                relaying.cancel()
            self._save()

    def failure(self, code: int) -> str:
        if self.was_ended or code in (0, 130):
            return ""
        if self.session.conversation_id and b"No conversation found" in self.relay.output.tail(
            4096
        ):
            self.session.update(conversation_id="", permission_mode="plan")
            return RESUME_FAILED
        return f"Claude Code ended with exit code {code}."

    def _should_end(self) -> bool:
        turn, session, relay = self.turn, self.session, self.relay
        turn.refresh_from_db(fields=["stop_requested", "resting_since", "ended_at"])
        session.refresh_from_db(
            fields=["status", "active_at", "conversation_id", "permission_mode"]
        )
        quiet_for = min(time.monotonic() - relay.output_at, _since(session.active_at))
        if session.status == Status.WAITING and relay.chose_at > session.active_at:
            state.set_status(turn, Status.RUNNING, only_from=Status.WAITING)
        elif session.status == Status.RUNNING and quiet_for > SILENCE:
            state.set_status(turn, Status.IDLE, only_from=Status.RUNNING)
        elif session.status == Status.IDLE:
            self._deliver()
        if relay.output.end != self.saved[0] and time.monotonic() - self.saved[1] > SAVE_EVERY:
            self._save()
        idle_for = min(_since(session.active_at), _since(relay.typed_at))
        is_idle = session.status == Status.IDLE and idle_for > settings.TERMINAL_IDLE_MINUTES * 60
        is_over = turn.stop_requested or turn.ended_at is not None or nodes.stopping.is_set()
        return is_over or is_idle or self.wants_restart

    def _deliver(self) -> None:
        """Only at a prompt that is known to be idle and empty. Else they go with the next."""
        relay, resting_since = self.relay, self.turn.resting_since
        waiting = list(self.session.undelivered)
        if {one.pk for one in waiting} <= self.announced:
            return
        if resting_since and relay.typed_at < resting_since and relay.half_typed < 3:
            self.announced = {one.pk for one in waiting}
            self.turn.update(resting_since=None)
            pasted = f"\x1b[200~{state.pointer_to(waiting)}\x1b[201~".encode()
            self.loop.call_soon_threadsafe(relay.write, pasted)
            # In the same breath, the key would be taken for part of the paste.
            self.loop.call_soon_threadsafe(self.loop.call_later, 0.3, relay.write, b"\r")
        elif relay.typed_at == relay.started_at or any(one.is_urgent for one in waiting):
            # It may show a dialog, which a prompt given as an argument waits for.
            self.wants_restart = True

    def _save(self) -> None:
        self.saved = self.relay.output.end, time.monotonic()
        Scrollback.objects.update_or_create(
            session=self.session, defaults={"data": self.relay.output.tail(STORED)}
        )


def _since(moment: datetime) -> float:
    return (timezone.now() - moment).total_seconds()
