"""What the demo's agent does. It understands nothing: it goes by the kind of message.

A scene yields a turn and is sent the result of that turn's call. The model keeps no state, so each
request replays its scene with the results so far. Scenes therefore take no branch on the plan's
file, which their own earlier calls have changed, but only on what they read from it.
"""

import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

from banto.demo.exchange import Exchange, Result
from banto.demo.model import SIDE_REPLY, Json, Request
from planning.text.feedback import OPENING

Scene = Generator[Json, Result, str]
FOLDER = Path(__file__).parent
PACE = 0.015
LOOKED_UP = "src/billing.py"
QUESTION = {
    "question": "How should this reach customers?",
    "header": "Roll-out",
    "multiSelect": False,
    "options": [
        {"label": "Behind a flag", "description": "A few accounts first, then everyone"},
        {"label": "All at once", "description": "Simpler, with no flag to remove later"},
    ],
}


def answer(request: Request) -> Json:
    if request.kind != "main":
        return SIDE_REPLY
    exchange = Exchange(request)
    scene = _choose(exchange)
    try:
        turn = next(scene)
        for result in exchange.results:
            turn = scene.send(result)
    except StopIteration as end:
        turn = {"text": end.value}
    return turn | {"delay": PACE}


def _use(tool: str, say: str = "", /, **arguments: Any) -> Json:
    return {"text": say, "tool_use": {"name": tool, "input": arguments}}


def _choose(exchange: Exchange) -> Scene:
    tools = exchange.request.tool_names
    if "The plan file: " not in exchange.system:
        return _terminal(exchange)
    if exchange.said.startswith(OPENING):
        return _revise(exchange)
    if "Bash" in tools:
        return _build(exchange)
    if exchange.plan_file and exchange.worktree not in exchange.plan_file.parents:
        return _explore(exchange)
    return _plan(exchange)


def _read(path: Path | None, say: str = "") -> Generator[Json, Result, str]:
    """The file's text, which the tool gives with line numbers, or not at all if it is unchanged."""
    result = yield _use("Read", say, file_path=str(path))
    if lines := re.findall(r"^ *\d+[\t→](.*)$", result.text, re.M):
        return "\n".join(lines).rstrip("\n") + "\n"
    return path.read_text(encoding="utf-8") if path and path.is_file() else ""


def _plan(exchange: Exchange) -> Scene:
    text = yield from _read(exchange.plan_file)
    is_new = not exchange.has_called("Write") and len(text.strip().splitlines()) < 3
    if is_new:
        return (yield from _draft(exchange, text.partition("\n")[0].lstrip("# ")))
    if re.search(r"\b(tickets?|issues|complete|done|looks good|lgtm)\b", exchange.said, re.I):
        phases = re.findall(r"^## (Phase \d+: (.+))", text, re.M)
        tickets = [{"title": title, "section": heading} for heading, title in phases]
        if tickets and not (yield _use("mcp__banto__propose_tickets", tickets=tickets)).failed:
            return (
                "I proposed a ticket for each phase. Press **Finalize**, then publish "
                "them from the **Tickets** tab."
            )
        return "I found no phases to make tickets of. The **Tickets** tab lets you pick headings."
    yield _use("Write", file_path=str(exchange.plan_file), content=_noted(text, exchange.said))
    return (
        "A real model would work that into the plan. I am a script, so I put it under **Notes**. "
        "Try commenting on a line and pressing **Request changes**, or tell me "
        "that the plan is complete."
    )


def _draft(exchange: Exchange, title: str) -> Scene:
    yield from _read(exchange.worktree / LOOKED_UP, "I will look at the code first.")
    yield _use(
        "Write",
        "Let me try to change it, so that you can see the guard refuse.",
        file_path=str(exchange.worktree / LOOKED_UP),
        content="",
    )
    answered = yield _use("AskUserQuestion", questions=[QUESTION])
    choice = re.search(r'"="(.*)"', answered.text, re.S)
    plan = draft(title, exchange.said, choice[1] if choice else "Not decided yet")
    yield _use("Write", file_path=str(exchange.plan_file), content=plan)
    return (
        "The plan is ready. Press **+** beside a line to comment on it, then **Request changes**."
    )


def draft(title: str, goal: str, choice: str) -> str:
    template = (FOLDER / "draft.md").read_text(encoding="utf-8")
    return template.format(title=_line(title), goal=_line(goal), choice=_line(choice))


def _revise(exchange: Exchange) -> Scene:
    listing = (yield _use("mcp__banto__list_threads", "I will go through the comments.")).text
    threads = re.findall(
        r"## Thread (\d+) \(needs your reply\)\n\n(.*?)(?=\n\n## Thread |\Z)", listing, re.S
    )
    text, replies = (yield from _read(exchange.plan_file)), []
    for number, thread in threads:
        remark = thread.rpartition("\n\n")[2].partition(": ")[2] or thread
        if remark.rstrip().endswith("?"):
            replies.append(
                (
                    number,
                    "needs_decision",
                    "That is a choice for the team. Reply with what you want.",
                )
            )
        else:
            text = _with_comment(text, thread, remark)
            replies.append((number, "changed", "I worked that in."))
    if not threads:
        text = _noted(text, exchange.said.removeprefix(OPENING).partition("\n---")[0])
    yield _use("Write", file_path=str(exchange.plan_file), content=text)
    for number, outcome, reply in replies:
        yield _use(
            "mcp__banto__reply_to_thread", thread_id=int(number), outcome=outcome, text=reply
        )
    return "I have answered the review. Beside each reply, banto shows what really changed."


def _with_comment(text: str, thread: str, remark: str) -> str:
    place, lines = re.match(r"Lines? (\d+)(?:-(\d+))?:", thread), text.split("\n")
    quoted = [
        line for line in re.findall(r"^> (.*)", thread.partition("\n\n")[0], re.M) if line.strip()
    ]
    if not (place and quoted and quoted[-1] in lines):
        return _noted(text, remark)
    if suggested := re.search(r"I suggest this instead:\n(`{3,})\n(.*)\n\1", thread, re.S):
        return text.replace("\n".join(quoted), suggested[2], 1)
    twins = [number for number, line in enumerate(lines) if line == quoted[-1]]
    number = min(twins, key=lambda one: abs(one + 1 - int(place[2] or place[1])))
    if lines[number].startswith("|"):
        lines[number] = f"{lines[number].rstrip('| ')} ({_line(remark).replace('|', '/')}) |"
    elif (
        lines[number].lstrip().startswith(("#", "```"))
        or "\n".join(lines[:number]).count("```") % 2
    ):
        return _noted(text, remark)
    else:
        lines[number] += f" {_line(remark)}"
    return "\n".join(lines)


def _explore(exchange: Exchange) -> Scene:
    word = max(re.findall(r"\w+", exchange.said) or ["invoice"], key=len)
    found = yield _use("Grep", pattern=word, output_mode="content", head_limit=10, **{"-i": True})
    return (
        f"I am a script, so all I can do is search. This is what the code has on `{word}`:\n\n"
        f"````\n{found.text[:2000]}\n````\n\nStart a **Plan** session to see a "
        "plan written and reviewed."
    )


def _build(exchange: Exchange) -> Scene:
    steps = "# Working plan\n\n- [{0}] Note the change\n- [{0}] Check what would be committed\n"
    if exchange.has_called("Write"):
        yield from _read(exchange.plan_file)
    yield _use(
        "Write",
        "I will keep a checklist.",
        file_path=str(exchange.plan_file),
        content=steps.format(" "),
    )
    yield from _note_the_change(exchange)
    checked = yield _use(
        "Bash", command="git add --dry-run .", description="List what would be committed"
    )
    yield _use("Write", file_path=str(exchange.plan_file), content=steps.format("x"))
    outcome = "I left the check out, as you said" if checked.failed else "The check passed"
    return f"{outcome}. Read the diff under **Changes**, comment on a line, or commit it."


def _note_the_change(exchange: Exchange) -> Scene:
    log = exchange.worktree / "CHANGES.md"
    text = yield from _read(log)
    is_review = exchange.first_line.endswith("feedback:")
    entry = "Deal with a review's feedback." if is_review else _line(exchange.first_line)
    yield _use("Write", file_path=str(log), content=f"{text}- {entry}\n")
    return ""


def _terminal(exchange: Exchange) -> Scene:
    if exchange.has_called("ExitPlanMode") and "approved your plan" in exchange.everything:
        yield from _note_the_change(exchange)
        return "I am a script, so I only noted that in CHANGES.md."
    quoted = re.search("“(.*)”", exchange.said)  # banto types only a pointer to its messages.
    plan = draft("A change to billing", quoted[1] if quoted else exchange.said, "All at once")
    while True:
        yield _use("Write", file_path=str(exchange.plan_file), content=plan)
        verdict = yield _use("ExitPlanMode")
        if not verdict.failed:
            break
        if OPENING not in verdict.text:
            return "I will stay in plan mode. What should change?"
        for point in verdict.text.partition(OPENING)[2].split("\n\n---")[:-1]:
            plan = _with_comment(plan, point.strip(), point.rpartition("\n\n")[2])
    yield from _note_the_change(exchange)
    return "Done. The Changes tab has the diff."


def _noted(text: str, note: str) -> str:
    heading = "" if "\n## Notes\n" in text else "\n## Notes\n\n"
    return f"{text.rstrip()}\n{heading}- {_line(note)}\n"


def _line(text: str) -> str:
    return " ".join(text.split())[:300]
