"""What the person's own Claude Code runs when it asks to leave plan mode.

An empty answer is no opinion, which leaves Claude Code's ordinary dialog.
"""

import json
import os
import re
import sys
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from banto.client import disk, finding
from banto.client.connection import Json, Server
from banto.client.errors import Code, Failure
from banto.client.hook_transcript import Transcript

POLL_SECONDS = 1
# A review outlasts a restart of the server.
PATIENCE = 60
LINK = "Review this plan in banto: "
EDITED = "The plan file was edited during the review. Read it again before you change it."


def run(options: Namespace) -> None:
    # In banto's own terminals the server reviews the plan already.
    if "BANTO_HOOK_TOKEN" in os.environ:
        return
    try:
        payload = json.load(sys.stdin)
        handler, folder = HANDLERS[payload["hook_event_name"]], Path(payload["cwd"])
    except (ValueError, KeyError, TypeError):
        raise Failure("Claude Code runs this. `banto hook install` sets that up.") from None
    with suppress(Failure):
        server = Server.chosen(timeout=10)
        if projects := finding.of_folder(server, server.every("/projects"), folder):
            print(json.dumps(handler(Conversation(server, projects[0], payload))))


class Conversation:
    def __init__(self, server: Server, project: Json, payload: Json) -> None:
        self.server, self.url = server, f"/projects/{project['id']}/conversations"
        self.payload, self.arguments = payload, payload.get("tool_input") or {}
        self.key = {"key": payload.get("session_id")}
        self.plan = re.sub(rf"\A{LINK}\S+\n\n", "", self.arguments.get("plan") or "")

    def send(self) -> Json:
        return self.server.call("PUT", f"{self.url}/plan", self.key | {"content": self.plan})

    def verdict(self) -> Json:
        return self.server.post(f"{self.url}/verdict", self.key)

    def write_plan(self, content: str) -> None:
        if path := self.arguments.get("planFilePath"):
            disk.replace(Path(path), content)


def _announce(conversation: Conversation) -> Json:
    """The dialog shows the plan's file and hides all that a hook prints, so the link goes there."""
    conversation.write_plan(f"{LINK}{conversation.send()['url']}\n\n{conversation.plan}")
    return {}


def _await_review(conversation: Conversation) -> Json:
    transcript = Transcript(conversation.payload.get("transcript_path") or "")
    answers, parent, heard_at = transcript.answers_so_far(), os.getppid(), time.monotonic()
    conversation.send()
    # Feedback that was taken for an agent that no longer listens would be lost.
    while os.getppid() == parent and transcript.answers_so_far() == answers:
        try:
            found, heard_at = conversation.verdict(), time.monotonic()
            if found["verdict"]:
                return _specific("PermissionRequest", decision=_decision(conversation, found))
        except Failure as failure:
            if failure.code != Code.UNREACHABLE or time.monotonic() > heard_at + PATIENCE:
                raise
        time.sleep(POLL_SECONDS)
    return {}


def _decision(conversation: Conversation, found: Json) -> Json:
    is_edited = found["content"].strip() != conversation.plan.strip()
    conversation.write_plan(found["content"])
    if found["verdict"] == "approve":
        # Someone else approved, so what the agent may do unasked stays the person's own choice.
        return {
            "behavior": "allow",
            "updatedInput": conversation.arguments | {"plan": found["content"]},
            "updatedPermissions": [
                {"type": "setMode", "mode": "default", "destination": "session"}
            ],
        }
    return {"behavior": "deny", "message": found["text"] + (f"\n\n{EDITED}" if is_edited else "")}


def _pass_notes_on(conversation: Conversation) -> Json:
    found = conversation.verdict()
    return _specific("PostToolUse", additionalContext=found["text"]) if found["text"] else {}


def _specific(event: str, **answer: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **answer}}


HANDLERS = {
    "PreToolUse": _announce,
    "PermissionRequest": _await_review,
    "PostToolUse": _pass_notes_on,
}
