"""`banto tickets`."""

import time
from argparse import Namespace

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from banto.client import finding, output
from banto.client.connection import Json, Server
from banto.client.errors import Failure

POLL_SECONDS = 0.3


def preview(options: Namespace) -> None:
    server = Server.chosen()
    found = _preview(server, f"/tasks/{finding.task(server, options.task)['id']}/tickets")
    output.result(found, _describe(found, was_due={}), as_json=options.json)


def publish(options: Namespace) -> None:
    server = Server.chosen()
    task = f"/tasks/{finding.task(server, options.task)['id']}"
    url = f"{task}/tickets"
    found = _preview(server, url)
    is_draft = server.get(f"{task}/plan")["status"] != "final"  # The server then says why not.
    due = {one["id"]: one["action"] for one in _rows(found) if _is_due(one)}
    if (due or options.push or is_draft) and not found["publishing"]:
        body = {"version": options.expect or found["version"], "push": options.push}
        found = server.post(f"{url}/publish", body)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), disable=not due) as progress:
        bar = progress.add_task("Publishing", total=len(due))
        while True:
            done = sum(one["id"] in due and not _is_due(one) for one in _rows(found))
            step = "Waiting out a rate limit" if found["resumeAt"] else "Publishing"
            progress.update(bar, completed=done, description=step)
            if not found["publishing"]:
                break
            time.sleep(POLL_SECONDS)
            found = server.get(url)
    output.result(found, _describe(found, was_due=due), as_json=options.json)
    if left := sum(map(_is_due, _rows(found))):
        raise Failure(f"{left} not published. {found['error'] or 'Run this again to retry.'}")


def _preview(server: Server, url: str) -> Json:
    found = server.get(url)
    return found if found["count"] else server.post(f"{url}/outline")


def _rows(found: Json) -> list[Json]:
    return [one for one in (found["parent"], *found["items"]) if one]


def _is_due(ticket: Json) -> bool:
    return bool(ticket["included"]) and ticket["action"] in ("create", "update")


def _describe(found: Json, *, was_due: dict[int, str]) -> str:
    lines = [
        f"Revision {found['revision']} to {found['repository'] or 'the board'}, "
        f"version {found['version']}"
    ]
    for one in found["items"]:
        action = one["action"] if one["included"] else "left out"
        if action == "unchanged" and one["id"] in was_due:
            action = f"{was_due[one['id']]}d"
        lines.append(f"{action:<10} {one['state']:<10} {one['title']}  {one['url'] or ''}".rstrip())
        lines += [f"    {said}" for said in (one["error"], *one["warnings"]) if said]
    return "\n".join(lines + found["warnings"])
