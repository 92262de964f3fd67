"""Running another server beside banto, on loopback."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager

from tests.support.waiting import until


@contextmanager
def serving(command, **options):
    """Gives its address. `command` is a list in which PORT stands for a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [str(port if part == "PORT" else part) for part in command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        **options,
    )
    try:
        until(lambda: _is_open(port) or process.poll() is not None)
        assert process.poll() is None, f"{command} did not start"
        yield f"http://127.0.0.1:{port}"
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
