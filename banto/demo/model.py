"""A stand-in for the Anthropic Messages API on loopback, which the real CLI can talk to.

Each request is answered with a turn:

    {"text": "Looking.", "tool_use": {"name": "Read", "input": {"file_path": "a.py"}}}
    {"tool_use": [{...}, {...}]}                        several calls in one message
    {"text": "slow words", "delay": 0.2}                seconds between stream chunks
    {"text": "so far", "hold": threading.Event()}       the reply stays open until the event is set
    {"status": 429, "headers": {"retry-after": "1"}}    an API error
"""

import json
import re
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Json = dict[str, Any]
KEY = "dummy-key-for-the-scripted-model"
SIDE_REPLY = {"text": '{"title": "Scripted session"}'}
USAGE = {"input_tokens": 100, "output_tokens": 20}
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: Json

    @property
    def kind(self) -> str:
        """main, subagent, side (a title or a summary), or other (not for a message)."""
        if self.method != "POST" or self.path.partition("?")[0] != "/v1/messages":
            return "other"
        if not self.body.get("tools"):
            return "side"
        return "subagent" if "x-claude-code-agent-id" in self.headers else "main"

    @property
    def tool_names(self) -> list[str]:
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def blocks(self) -> list[Json]:
        """The whole conversation, oldest first, each block with its message's role."""
        return [
            block | {"role": message["role"]}
            for message in self.body.get("messages", [])
            for block in (
                message["content"]
                if isinstance(message["content"], list)
                else [{"type": "text", "text": message["content"]}]
            )
        ]

    @property
    def tool_results(self) -> list[Json]:
        return [block for block in self.blocks if block["type"] == "tool_result"]

    def mentions(self, text: str) -> bool:
        """Whether the model was shown this text anywhere in the request."""
        return json.dumps(text)[1:-1] in json.dumps(self.body)


class Model(ThreadingHTTPServer):
    def __init__(self, answer: Callable[[Request], Json]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.url = answer, f"http://127.0.0.1:{self.server_port}"

    @property
    def env(self) -> dict[str, str]:
        """Points the CLI here. It also needs a HOME of its own."""
        return {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()


def first_run_done(repository: str) -> str:
    """A `.claude.json`. Without it the interactive CLI dials its vendor, whatever the base URL."""
    keys = {"approved": [KEY[-20:]], "rejected": []}
    trusted = {repository: {"hasTrustDialogAccepted": True}}
    return json.dumps(
        {"hasCompletedOnboarding": True, "customApiKeyResponses": keys, "projects": trusted}
    )


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        with suppress(ConnectionError):  # The CLI was interrupted or killed in mid-reply.
            try:
                body = json.loads(
                    self.rfile.read(int(self.headers.get("content-length") or 0)) or b"{}"
                )
            except ValueError:
                self._refuse({"status": 400})
            else:
                headers = {name.lower(): value for name, value in self.headers.items()}
                self._answer(Request(self.command, self.path, headers, body))

    do_GET = do_HEAD = do_POST

    def _answer(self, request: Request) -> None:
        if request.path.startswith("/v1/messages/count_tokens"):
            return self._send(200, {"input_tokens": len(json.dumps(request.body)) // 4})
        turn: Json = {"status": 404} if request.kind == "other" else self.server.answer(request)
        if "status" in turn:
            return self._refuse(turn)
        message = _message(turn, request.body.get("model", "scripted"))
        if not request.body.get("stream"):
            return self._send(200, message)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in _events(message):
            if event["type"] == "content_block_delta":
                time.sleep(turn.get("delay", 0))
            if event["type"] == "content_block_stop" and "hold" in turn:
                turn["hold"].wait(120)
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
        return None

    def _refuse(self, turn: Json) -> None:
        status = turn["status"]
        error = {
            "type": ERROR_TYPES.get(status, "api_error"),
            "message": turn.get("text") or f"scripted {status}",
        }
        self._send(status, {"type": "error", "error": error}, turn.get("headers"))

    def _send(self, status: int, payload: Json, headers: dict[str, str] | None = None) -> None:
        data = json.dumps(payload).encode()
        self.send_response(status)
        own = {"content-type": "application/json", "content-length": str(len(data))}
        for name, value in (own | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _message(turn: Json, model: str) -> Json:
    calls = turn.get("tool_use", [])
    content = [{"type": "text", "text": turn["text"]}] if turn.get("text") else []
    content += [
        {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", "input": {}, **call}
        for call in ([calls] if isinstance(calls, dict) else calls)
    ]
    return {
        "id": f"msg_{uuid.uuid4().hex[:24]}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": USAGE | turn.get("usage", {}),
    }


def _events(message: Json) -> Iterator[Json]:
    opening = {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 0}}
    yield {"type": "message_start", "message": message | opening}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start = block | {"text": ""}
            deltas = [
                {"type": "text_delta", "text": word}
                for word in re.findall(r"\S+\s*|\s+", block["text"])
            ]
        else:
            start = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": message["stop_reason"], "stop_sequence": None},
        "usage": {"output_tokens": message["usage"]["output_tokens"]},
    }
    yield {"type": "message_stop"}
