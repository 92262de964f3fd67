"""The file in which a person edits a plan: the server's own, or a copy that is kept in step."""

import json
import os
import re
import subprocess
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import platformdirs

from banto.client import disk
from banto.client.connection import Json, Server
from banto.client.errors import Code, Failure
from planning.text.encoding import decode
from workspaces.errors import Refused


class PlanFile:
    """The server's own file. It watches that, and needs only to know whose edits they are."""

    def __init__(self, server: Server, task_id: int, plan: Json, path: Path) -> None:
        self.server, self.url, self.path = server, f"/tasks/{task_id}/plan", path
        self.plan_id, self.revision = plan["id"], plan["revision"]
        self.known = plan

    def sync(self, *, may_write: bool = True) -> str:
        """Returns what the person should be told. `may_write` is false under a terminal editor."""
        self.server.post(f"{self.url}/editor", planId=self.plan_id)
        before, self.revision = self.revision, self._fetch()["revision"]
        return f"The plan is now at revision {self.revision}." if before != self.revision else ""

    def _fetch(self) -> Json:
        """This is asked every second, so the text is fetched only when it has changed."""
        listed = {one["id"]: one["revision"] for one in self.server.every(f"{self.url}s")}
        if listed.get(self.plan_id) != self.known["revision"]:
            self.known = self.server.get(self.url, planId=self.plan_id)
        return self.known


class Copy(PlanFile):
    """What it last agreed on with the server is kept beside it, so unsent edits survive an exit."""

    had_conflict = is_open = False

    def sync(self, *, may_write: bool = True) -> str:
        theirs, mine = self._fetch(), self._read()
        base = self._base() or {"content": theirs["content"], "seen": None}
        if mine is None or mine in (base["seen"], theirs["content"]):
            if mine is None or (may_write and base["content"] != theirs["content"]):
                self._agree(theirs)
            return ""
        if not mine.strip():  # An editor empties a file before it fills it.
            return ""
        if base["content"] == theirs["content"] and base["seen"] is not None:
            return self._send(mine, mine, theirs)
        if not may_write:
            return ""
        if base["seen"] and (merged := _merge(mine, base["content"], theirs["content"])):
            return self._send(merged, mine, theirs)
        names = (self.path.with_suffix(f".mine-{number}.md") for number in count(1))
        kept = next(name for name in names if not name.exists())
        disk.replace(kept, mine)
        self._agree(theirs)
        self.had_conflict = True
        return (
            f"The same lines changed on the server. Its text is in {self.path}, and yours in {kept}"
        )

    def _send(self, content: str, mine: str, theirs: Json) -> str:
        body = {"content": content, "baseRevision": theirs["revision"]}
        try:
            saved = self.server.call("PUT", self.url, body, planId=self.plan_id)
        except Failure as failure:
            if failure.code == Code.CONFLICT and self._fetch()["revision"] != theirs["revision"]:
                return self.sync(may_write=False)
            raise Failure(f"{failure} Your text is kept in {self.path}", failure.code) from None
        if content == mine:
            self._note(saved["content"], seen=mine)
        elif self._read() == mine:
            self._agree(saved)
        return f"Saved as revision {saved['revision']}."

    def _read(self) -> str | None:
        try:
            return decode(self.path.read_bytes())
        except FileNotFoundError:
            # An editor may move the old file away before it writes the new one.
            return "" if self._base() and self.is_open else None
        except Refused as refused:
            raise Failure(f"{self.path}: {refused}") from None

    def _base(self) -> Json | None:
        with suppress(OSError, ValueError):
            return dict(json.loads(self.path.with_name(".base.json").read_bytes()))
        return None

    def _agree(self, plan: Json) -> None:
        disk.replace(self.path, plan["content"])
        self._note(plan["content"], seen=plan["content"])

    def _note(self, content: str, *, seen: str) -> None:
        disk.replace(
            self.path.with_name(".base.json"), json.dumps({"content": content, "seen": seen})
        )


def open_plan(server: Server, task_id: int, plan: Json) -> tuple[PlanFile, str]:
    """Also returns what became of edits that an earlier run left unsent."""
    named = server.post(f"/tasks/{task_id}/plan/editor", planId=plan["id"])["path"]
    if server.is_on_this_machine and named and _holds(Path(named), plan["content"]):
        return PlanFile(server, task_id, plan, Path(named)), ""
    name = re.sub(r"[^\w.-]", "-", (plan["planFilePath"] or "plan.md").rpartition("/")[2])
    folder = platformdirs.user_state_path("banto-client") / re.sub(r"\W+", "-", server.url)
    earlier = (one for one in folder.glob(f"{plan['id']}/*.md") if ".mine-" not in one.name)
    path = next(earlier, folder / str(plan["id"]) / f"{name.removesuffix('.md')}.md")
    copy = Copy(server, task_id, plan, path)
    said = copy.sync()
    copy.is_open = True
    return copy, said


def _holds(path: Path, content: str) -> bool:
    """Not so through a tunnel, or when the server runs as another user."""
    with suppress(OSError, Refused):
        return os.access(path, os.W_OK) and decode(path.read_bytes()) == content
    return False


def _merge(mine: str, base: str, theirs: str) -> str:
    """Empty if they conflict, or if there is no git to ask."""
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        for name, text in {"mine": mine, "base": base, "theirs": theirs}.items():
            Path(folder, name).write_bytes(text.encode())
        command = ["git", "merge-file", "--stdout", "mine", "base", "theirs"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        return "" if done.returncode else done.stdout.decode()
    return ""
