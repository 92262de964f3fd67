"""What a real server meets only in a race. test_serve.py covers the other overrides."""

import pytest

from banto.server.internals import StatusSocket


@pytest.mark.parametrize("state", [StatusSocket.STATE_CLOSING, StatusSocket.STATE_CLOSED])
@pytest.mark.parametrize(
    "reply",
    [
        {"type": "websocket.send", "text": "{}"},
        {"type": "websocket.send", "bytes": b"a terminal's output"},
        {"type": "websocket.accept"},
    ],
)
def test_a_reply_to_a_socket_that_is_closing_is_dropped(state, reply):
    socket = StatusSocket()
    socket.state, socket.client_addr = state, None
    socket.handle_reply(reply)
    assert socket.state == state
