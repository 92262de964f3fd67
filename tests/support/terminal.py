"""A viewer of a terminal on a real server."""

import json
import re
import threading
from contextlib import suppress
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.waiting import until


def skip_onboarding(server, repository):
    """A fresh interactive CLI would dial its vendor, whatever the base URL says."""
    folder = Path(server.env["CLAUDE_CONFIG_DIR"])
    folder.mkdir(parents=True, exist_ok=True)
    keys = {"approved": [server.env["ANTHROPIC_API_KEY"][-20:]], "rejected": []}
    trusted = {str(repository): {"hasTrustDialogAccepted": True}}
    config = {"hasCompletedOnboarding": True, "customApiKeyResponses": keys, "projects": trusted}
    (folder / ".claude.json").write_text(json.dumps(config))


class Viewer:
    def __init__(self, api, session_id, *, acknowledges=True):
        url = f"ws://127.0.0.1:{api.server.port}/ws/sessions/{session_id}/terminal/"
        self.socket = connect(url, additional_headers=api.headers, proxy=None)
        self.output, self.acknowledges = bytearray(), acknowledges

    def __enter__(self):
        self.socket = self.socket.__enter__()
        self.reader = threading.Thread(target=self._read)
        self.reader.start()
        return self

    def __exit__(self, *exception):
        self.socket.close()
        self.reader.join()

    def _read(self):
        with suppress(ConnectionClosed):
            for message in self.socket:
                if isinstance(message, bytes):
                    self.output += message
                    if self.acknowledges:
                        self.socket.send("ack")
                elif json.loads(message)["type"] == "reset":
                    self.output.clear()

    @property
    def letters(self):
        """With no escapes or spaces, since the interface draws gaps by moving the cursor."""
        return re.sub(r"\x1b\[[\d;?<>]*[A-Za-z]|\s", "", self.output.decode(errors="replace"))

    def wait_for(self, text):
        try:
            until(lambda: text.replace(" ", "") in self.letters, timeout=20)
        except AssertionError:
            raise AssertionError(
                f"No {text!r} in {self.letters.replace('─', '')[-1500:]!a}"
            ) from None

    def type(self, keys):
        self.socket.send(keys.encode())
