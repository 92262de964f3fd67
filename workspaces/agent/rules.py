"""Rules that allow tool calls, written as Claude Code writes them: `Bash(npm test *)`."""

import re
from typing import Any
from urllib.parse import urlsplit

# With any of these, a command could do something quite other than what its first words say.
SHELL = re.compile(r"[;&|<>$`(){}\\\n\r]")
# What these do is decided by the words after them.
WRAPPERS = {
    *("sudo", "env", "xargs", "time", "nohup", "timeout", "nice", "watch", "exec", "eval", "ssh"),
    *("sh", "bash", "zsh", "find", "rm", "mv", "cp", "ln", "curl", "wget", "tee", "sed", "awk"),
}
RUNNERS = {"run", "exec", "x", "dlx", "compose", "-m"}
WORD = re.compile(r"[a-z][\w:-]*")
PATHS = ("file_path", "notebook_path", "path", "pattern")


def suggest(tool: str, arguments: dict[str, Any]) -> str:
    """The rule that "always" would make. Empty where only this one call can be allowed."""
    if isinstance(command := arguments.get("command"), str):
        words = command.split()
        length = 3 if words[1:2] and words[1] in RUNNERS else 2
        start = words[:length]
        is_plain = len(start) == length and WORD.fullmatch(start[-1]) and WORD.fullmatch(start[0])
        if is_plain and not SHELL.search(command) and not WRAPPERS & set(start):
            return f"{tool}({' '.join(start)} *)"
        # Such an ending would read as "and anything after".
        return "" if command.endswith((" *", ":*")) else f"{tool}({command})"
    if tool == "WebFetch":
        return f"WebFetch(domain:{host})" if (host := _host(arguments)) else ""
    return "" if not tool.startswith("mcp__") and arguments.keys() & set(PATHS) else tool


def allows(rule: str, tool: str, arguments: dict[str, Any]) -> bool:
    name, _, wanted = rule.removesuffix(")").partition("(")
    if name != tool or not wanted:
        return rule == tool
    if wanted.startswith("domain:"):
        return wanted == f"domain:{_host(arguments)}"
    command = arguments.get("command")
    if not isinstance(command, str) or not wanted.endswith((" *", ":*")):
        return command == wanted
    return not SHELL.search(command) and f"{command} ".startswith(f"{wanted[:-2]} ")


def _host(arguments: dict[str, Any]) -> str:
    url = str(arguments.get("url"))
    try:
        # A browser's parser and Python's disagree on where such a host ends.
        return "" if "\\" in url else urlsplit(url).hostname or ""
    except ValueError:
        return ""
