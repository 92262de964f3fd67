"""A program in a pseudo-terminal."""

import fcntl
import os
import struct
import subprocess
import termios
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

FIRST_SIZE = 110, 32


@contextmanager
def running(
    command: Sequence[str], folder: Path, environment: Mapping[str, str]
) -> Iterator[tuple["subprocess.Popen[bytes]", int]]:
    """The process, and the terminal's own end, which never blocks. `command` is the launcher."""
    own, theirs = os.openpty()
    try:
        try:
            resize(own, *FIRST_SIZE)
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=theirs, stdout=theirs, stderr=theirs
            )
        finally:
            os.close(theirs)
        os.set_blocking(own, False)
        with process:
            try:
                yield process, own
            finally:
                process.terminate()
    finally:
        os.close(own)


def resize(terminal: int, columns: int, rows: int) -> None:
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
