"""`banto plan`."""

import sys
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from banto.client import editing, editor, finding, output
from banto.client.connection import Json, Server
from banto.client.errors import Code, Failure
from banto.client.plan_file import Copy, open_plan
from planning.text import encoding
from workspaces import limits
from workspaces.errors import Refused


def show(options: Namespace) -> None:
    server = Server.chosen()
    plan = _plan_of(server, finding.task(server, options.task))
    if options.json or sys.stdout.isatty():
        output.result(plan, plan["content"].removesuffix("\n"), as_json=options.json)
    else:
        sys.stdout.buffer.write(plan["content"].encode())


def edit(options: Namespace) -> None:
    server, chosen = Server.chosen(), editor.chosen()
    task = finding.task(server, options.task)
    plan = _plan_of(server, task)
    file, said = open_plan(server, task["id"], plan)
    process, news = chosen.start(file.path), [said]
    if chosen.waits:
        news += editing.attend(file, process)
    else:
        output.warn(f"{said} Keeping {file.path} in step. Press Ctrl+C when you are done.".strip())
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(editing.SYNC_SECONDS)
                if said := file.sync():
                    output.warn(said)
        news = [file.sync()]
    if isinstance(file, Copy) and file.had_conflict:
        raise Failure(" ".join(news).strip() or "There was a conflict.", Code.CONFLICT)
    saved = server.get(f"/tasks/{task['id']}/plan", planId=plan["id"])
    output.result(saved, " ".join(news).strip() or "Nothing changed.", as_json=options.json)


def push(options: Namespace) -> None:
    content, server = _read(options.file), Server.chosen()
    if name := options.task or options.named_task:
        task = finding.task(server, name)
    else:
        from planning.text.document import title_of  # The parser is slow to load.

        project = finding.project(server, options.project)
        named = limits.clip(title_of(content) or Path(options.file).stem, 400)
        task = server.post("/tasks", {"projectId": project["id"], "title": named})
    body = {"content": content, "baseRevision": options.base}
    before = server.maybe(f"/tasks/{task['id']}/plan")
    plan = server.call("PUT", f"/tasks/{task['id']}/plan", body)
    if before and options.base is None and plan["revision"] > before["revision"]:
        output.warn(
            f"This replaced revision {before['revision']}, which stays in the history. "
            "With --base, a plan that has changed since you read it is left alone."
        )
    said = f"{task['key']} revision {plan['revision']} {plan['url']}"
    output.result(plan | {"taskId": task["id"]}, said, as_json=options.json)


def _plan_of(server: Server, task: Json) -> Json:
    if plan := server.maybe(f"/tasks/{task['id']}/plan"):
        return plan
    raise Failure(
        f"{task['key']} has no plan yet. Start a session, or push a file.", Code.NOT_FOUND
    )


def _read(name: str) -> str:
    """Checked here, so that a bad file leaves no empty task behind."""
    try:
        with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
            content = encoding.read(file)
    except FileNotFoundError:
        raise Failure(f"There is no file {name}. The last argument is the plan's file.") from None
    except Refused as refused:
        raise Failure(f"{name}: {refused}") from None
    if not content.strip():
        raise Failure(f"{name} is empty.")
    return content
