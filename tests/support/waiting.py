import time


def until(condition, *, timeout=60):
    """The first true value of `condition`."""
    deadline, pause = time.monotonic() + timeout, 0.02
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {timeout} s: {condition}"
        time.sleep(pause)
        pause = min(2 * pause, 0.15)  # Asking takes the processor from what is waited for.
    return value
