"""Whether Claude Code runs, has credentials, and can reach the guard."""

import json
import os
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import httpx
from django.urls import reverse

from workspaces import nodes
from workspaces.agent import cli_settings, credentials
from workspaces.agent.process import CliProcess
from workspaces.agent.workflows import ToolPolicy
from workspaces.errors import Refused

TOKEN = "doctor"
BLOCKED = "Blocked by banto doctor"


def cli() -> str:
    done = _run_cli(["--version"], {})
    if done.returncode:
        raise Refused(f"It does not start: {done.stderr.strip()[-300:]} Install banto again.")
    return done.stdout.strip()


def model() -> str:
    if not (name := credentials.in_use()):
        raise Refused(
            "There are none. Set ANTHROPIC_API_KEY, or enter a key under Admin, Model credential."
        )
    if not (key := credentials.key_in_use()):
        return f"The agent uses {name}. Only a session can try that."
    try:
        credentials.try_key(key)
    except Refused as refused:
        raise Refused(f"The agent uses {name}. {refused}") from None
    return f"The agent uses {name}, and the provider accepts it."


def hook() -> str:
    """The hook blocks the prompt, so no model is asked."""
    with HTTPServer(("127.0.0.1", 0), _Blocker) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        settings = cli_settings.as_json(ToolPolicy((), (), {"UserPromptSubmit": "/hook"}), url)
        nowhere = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": TOKEN,
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }
        nowhere |= dict.fromkeys(credentials.CLOUDS, "") | {
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"
        }
        try:
            done = _run_cli(["--settings", settings, "--setting-sources=", "-p", "Hello"], nowhere)
        finally:
            server.shutdown()
    if BLOCKED not in done.stdout + done.stderr:
        raise Refused(
            "Claude Code did not call its hook. Check that no proxy or managed "
            "Claude Code policy blocks hooks to 127.0.0.1."
        )
    return "Claude Code calls its hook, and obeys the answer."


def guard() -> str:
    node = nodes.here()
    try:
        answer = httpx.post(node.hook_url + reverse("hook-pre-tool-use"), json={}, trust_env=False)
    except httpx.HTTPError as error:
        raise Refused(f"The server's guard does not answer ({error}). Restart banto.") from None
    if '"deny"' not in answer.text:
        raise Refused(f"Something other than banto answers at {node.hook_url}. Restart banto.")
    return "The server's guard answers, and refuses a call without a token."


def _run_cli(arguments: list[str], given: dict[str, str]) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        launch = CliProcess(Path(folder))
        environment = os.environ | launch.environment(TOKEN, given | {"CLAUDE_CONFIG_DIR": folder})
        try:
            return subprocess.run(
                [launch.script, *arguments],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=60,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Refused(
                f"Claude Code did not run ({type(error).__name__}). Check that TMPDIR "
                "allows programs to run."
            ) from None


class _Blocker(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("content-length") or 0))
        is_hook = self.path == "/hook" and self.headers.get("authorization") == f"Bearer {TOKEN}"
        self.send_response(200 if is_hook else 400)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(
            json.dumps({"decision": "block", "reason": BLOCKED} if is_hook else {}).encode()
        )

    def log_message(self, format: str, *args: Any) -> None:
        pass
