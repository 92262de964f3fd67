"""Backlog.md, a peer's board, installed from npm into a scratch folder."""

import subprocess
from contextlib import contextmanager

from tests.benchmarks import programs, samples
from tests.benchmarks.chromium import Visit
from tests.support import repos, sandbox

VERSION = "1.52.0"
STATUSES = ("To Do", "In Progress", "Done")
TASK = """\
---
id: TASK-{n}
title: {title}
status: {status}
assignee: []
created_date: '2026-01-01 09:00'
labels:
  - payments
dependencies: []
ordinal: {n}000
---

One declined charge cancels a subscription today.
"""


@contextmanager
def board(folder, count):
    project, env = repos.make(folder / "project"), sandbox.environment(folder)
    flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
    install = ["npm", "install", "--prefix", folder, *flags, f"backlog.md@{VERSION}"]
    subprocess.run(install, env=sandbox.for_installing(), check=True)
    backlog = folder / "node_modules/.bin/backlog"
    for arguments in (
        ["init", "Billing", "--defaults", "--integration-mode", "none"],
        ["config", "set", "remoteOperations", "false"],
    ):
        subprocess.run([backlog, *arguments], cwd=project, env=env, check=True, capture_output=True)
    for n in range(1, count + 1):
        text = TASK.format(n=n, title=samples.title(n), status=STATUSES[n % len(STATUSES)])
        (project / f"backlog/tasks/task-{n} - Part-{n}.md").write_text(text)
    command = [backlog, "browser", "--no-open", "--non-interactive", "--port", "PORT"]
    with programs.serving(command, cwd=project, env=env) as url:
        yield Visit(url, "[draggable=true] h4")
