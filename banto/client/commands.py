"""The client's command line. A command's module is loaded only when it is run."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from banto.client import output
from banto.client.errors import Code, Failure

NAMES = ("login", "logout", "chat", "task", "plan", "tickets", "hook")
STATUSES = ("backlog", "planning", "review", "ready", "doing", "done")


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    module, _, function = options.run.partition(":")
    try:
        getattr(import_module(f"banto.client.{module}"), function)(options)
        sys.stdout.flush()
    except Failure as failure:
        output.warn(str(failure))
        return failure.code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        output.warn(f"{error.filename}: {error.strerror}.")
        return Code.FAILED
    return 0


def _command(
    group: Any, name: str, run: str, summary: str, *, task: bool = False, json: bool = True
) -> ArgumentParser:
    parser: ArgumentParser = group.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    if task:
        parser.add_argument(
            "task", metavar="TASK", help="its key, such as BIL-42, its id or its URL"
        )
    if json:
        parser.add_argument("--json", action="store_true", help="print the API's JSON")
    return parser


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="banto")
    top = parser.add_subparsers(required=True)
    task, plan, tickets, hook = (
        top.add_parser(name).add_subparsers(required=True, metavar="COMMAND")
        for name in ("task", "plan", "tickets", "hook")
    )

    one = _command(top, "login", "account:sign_in", "Keep a token for a server.")
    one.add_argument("url", metavar="URL")
    one = _command(top, "logout", "account:sign_out", "Forget that token.", json=False)
    one.add_argument("url", metavar="URL", nargs="?", help="default: the server in use")

    one = _command(top, "chat", "chat.app:run", "Join or start a session.", task=True, json=False)
    one.add_argument(
        "-w",
        "--workflow",
        choices=["plan", "explore", "feature", "bugfix"],
        help="start this unless it is the open one",
    )
    one.add_argument("-m", "--message", help="send this first")

    one = _command(task, "list", "tasks:show_all", "List tasks.")
    one.add_argument("--project", help="its key, name or id")
    one.add_argument("--status", choices=STATUSES)
    one.add_argument("--mine", action="store_true")
    one = _command(task, "new", "tasks:create", "Add a task.")
    one.add_argument("title", metavar="TITLE")
    one.add_argument("--project", help="default: this folder's, or your only one")
    one.add_argument("--description", help="markdown; - reads standard input")

    _command(plan, "show", "plans:show", "Print a task's plan.", task=True)
    _command(plan, "edit", "plans:edit", "Open a task's plan in your editor.", task=True)
    one = _command(plan, "push", "plans:push", "Send a file as a task's plan, or as a new task's.")
    one.add_argument("task", metavar="TASK", nargs="?", help="default: a new task")
    one.add_argument("file", metavar="FILE", help="- reads standard input")
    one.add_argument("--task", dest="named_task", metavar="TASK", help="the same as TASK")
    one.add_argument("--project", help="for a new task")
    one.add_argument("--base", type=int, metavar="REVISION", help="refuse if the plan has moved on")

    _command(tickets, "preview", "tickets:preview", "Show what publishing would do.", task=True)
    one = _command(tickets, "publish", "tickets:publish", "Publish the tickets.", task=True)
    one.add_argument("--push", action="store_true", help="also push the plan's branch")
    one.add_argument("--expect", metavar="VERSION", help="refuse unless the preview is this one")

    _command(
        hook,
        "install",
        "hook_settings:install",
        "Have your Claude Code's plans reviewed here.",
        json=False,
    )
    _command(hook, "uninstall", "hook_settings:uninstall", "Undo that.", json=False)
    _command(hook, "run", "hook:run", "What Claude Code calls.", json=False)
    return parser
