"""A viewer of a terminal on a real server."""

import json
import threading
from contextlib import suppress
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from banto.demo.model import first_run_done
from tests.support.console import Screen


def skip_onboarding(server, repository):
    folder = Path(server.env["CLAUDE_CONFIG_DIR"])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".claude.json").write_text(first_run_done(str(repository)))


class Viewer(Screen):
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

    def type(self, keys):
        self.socket.send(keys.encode())
