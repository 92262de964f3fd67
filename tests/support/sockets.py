"""A script's view of a task's events."""

import json

from websockets.sync.client import connect


def listen(server, task, headers):
    return connect(f"ws://127.0.0.1:{server.port}/ws/tasks/{task}/", additional_headers=headers)


def next_event(events, kind):
    while (event := json.loads(events.recv(timeout=60)))["type"] != kind:
        pass
    return event
