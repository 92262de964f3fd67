"""`banto task`."""

import sys
from argparse import Namespace

from banto.client import finding, output
from banto.client.connection import Server


def show_all(options: Namespace) -> None:
    server = Server.chosen()
    project_id = finding.project(server, options.project)["id"] if options.project else None
    view = "mine" if options.mine else None
    tasks = server.every("/tasks", projectId=project_id, status=options.status, view=view)
    lines = (f"{one['key']:<9} {one['status']:<9} {one['title']}" for one in tasks)
    output.result({"items": tasks, "count": len(tasks)}, "\n".join(lines), as_json=options.json)
    if not (tasks or options.json):
        output.warn("No tasks. `banto task new TITLE` adds one.")


def create(options: Namespace) -> None:
    server = Server.chosen()
    body = {
        "projectId": finding.project(server, options.project)["id"],
        "title": options.title,
        "description": sys.stdin.read() if options.description == "-" else options.description,
    }
    task = server.post("/tasks", body)
    output.result(task, f"{task['key']} {task['url']}", as_json=options.json)
