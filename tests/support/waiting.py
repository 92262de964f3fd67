import time


def until(condition, *, timeout=60):
    """The first true value of `condition`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {timeout} s: {condition}"
        time.sleep(0.02)
    return value
