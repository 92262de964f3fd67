"""A plan in the person's editor, from opening it until its last save has been sent."""

import signal
import subprocess
from contextlib import suppress

from banto.client.errors import Failure
from banto.client.plan_file import PlanFile

NO_PLAN = "No plan.md found yet."
SYNC_SECONDS = 1


def attend(file: PlanFile, process: subprocess.Popen[bytes]) -> list[str]:
    """Send each save until the editor ends. It has the screen, so news is returned, not printed."""
    news = []
    interrupt = signal.signal(signal.SIGINT, lambda *_: None)  # That key is the editor's now.
    try:
        while process.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(SYNC_SECONDS)
            with suppress(Failure):  # The last try, below, reports it.
                news.append(file.sync(may_write=False))
    finally:
        signal.signal(signal.SIGINT, interrupt)
    return list(filter(None, [*news, file.sync()]))[-1:]
