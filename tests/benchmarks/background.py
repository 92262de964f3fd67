"""An event loop on a thread, since Playwright keeps the main thread's for itself."""

import asyncio
import threading
from contextlib import contextmanager, suppress


@contextmanager
def running(*coroutines):
    """They run until the block ends."""
    loop = asyncio.new_event_loop()
    tasks = [loop.create_task(coroutine) for coroutine in coroutines]
    thread = threading.Thread(target=loop.run_until_complete, args=[asyncio.wait(tasks)])
    thread.start()
    try:
        yield
    finally:
        for task in tasks:
            loop.call_soon_threadsafe(task.cancel)
        thread.join()
        loop.close()
    for task in tasks:
        with suppress(asyncio.CancelledError):
            task.result()
