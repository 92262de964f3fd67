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


# Through its library, because its command line needs a newer Node.js than Debian has.
START = 'await (await import("emulate")).createEmulator(JSON.parse(process.argv[1]))'


@contextmanager
def github_emulator():
    """Yields a client for its API."""
    assert (ROOT / "node_modules/emulate").exists(), "Run `npm ci`, as scripts/test --all does."
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = json.dumps({"service": "github", "port": port, "seed": SEED})
    command = ["node", "--input-type=module", "--eval", START, options]
    headers = {"Authorization": f"Bearer {TOKEN}"}

    def answers():
        assert process.poll() is None
        try:
            return client.get("/repos/octo/demo").is_success
        except httpx.TransportError:
            return False

    with (
        subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers) as client,
    ):
        try:
            until(answers)
            yield client
        finally:
            process.kill()
