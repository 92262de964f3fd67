"""The `emulate` package's GitHub: a stand-in that somebody else wrote."""

import json
import socket
import subprocess
from contextlib import contextmanager

import httpx

from tests.support.sandbox import ROOT
from tests.support.waiting import until

TOKEN = "owner_token"
SEED = {
    "tokens": {TOKEN: {"login": "octo", "scopes": ["repo", "user"]}},
    "github": {
        "users": [{"login": "octo"}],
        "repos": [{"owner": "octo", "name": "demo", "auto_init": True}],
    },
}


@contextmanager
def github_emulator(folder):
    """Yields a client for its API."""
    program = ROOT / "node_modules/.bin/emulate"
    assert program.exists(), "Run `npm ci`, or use scripts/test --all, which does."
    (folder / "seed.json").write_text(json.dumps(SEED))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "start", "--service", "github", "--port", str(port), "--seed", "seed.json"]
    headers = {"Authorization": f"Bearer {TOKEN}"}

    def answers():
        assert process.poll() is None
        try:
            return client.get("/repos/octo/demo").is_success
        except httpx.TransportError:
            return False

    with (
        subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers) as client,
    ):
        try:
            until(answers)
            yield client
        finally:
            process.kill()
