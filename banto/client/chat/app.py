"""The prompt, its keys and its bar, and keeping them up with the server."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.patch_stdout import patch_stdout
from rich.console import Console
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from banto.client import editing, editor, finding, output
from banto.client.chat.asking import Asking
from banto.client.chat.session import Conversation
from banto.client.chat.transcript import Transcript
from banto.client.connection import Server
from banto.client.errors import Code, Failure
from banto.client.plan_file import PlanFile, open_plan

# Events are only hints, and there are none while the socket is down.
POLL_SECONDS = 2
UNSETTLED_LINES = 8
HELP = (
    "Enter sends, and Alt+Enter makes a new line. Ctrl+Y opens the plan, Ctrl+C stops the turn, "
    "and Ctrl+D leaves. /retry goes on after a failure."
)


def run(options: Namespace) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Failure("`banto chat` needs a terminal. Scripts can use the API.", Code.USAGE)
    server = Server.chosen()
    conversation = Conversation(server, finding.task(server, options.task), options.workflow)
    chat = Chat(conversation)
    chat.greet()
    if options.message:
        conversation.send(options.message)
    asyncio.run(chat.run())


class Chat:
    def __init__(self, conversation: Conversation) -> None:
        self.conversation, self.server = conversation, conversation.server
        self.transcript = Transcript(Console())
        self.prompt: PromptSession[str] = PromptSession(
            self._message, bottom_toolbar=self._bar, key_bindings=self._keys(), erase_when_done=True
        )
        self.asking: Asking | None = None
        self.file: PlanFile | None = None
        self.draft = ""  # put back at the next prompt that is not for an answer
        self.is_offline = False
        self._shown: object = None
        self._file_news = ""
        self._changed, self._using_file = asyncio.Event(), asyncio.Lock()
        self._jobs: set[asyncio.Task[None]] = set()

    def greet(self) -> None:
        conversation, note = self.conversation, self.transcript.note
        note(f"{conversation.task['key']} {conversation.task['title']}", "bold")
        note(conversation.task["url"])
        if credential := self.server.get("/credential")["name"]:
            note(f"The agent uses {credential}.")
        else:
            note(
                "The agent has no model credentials. An admin can add some at "
                f"{self.server.url}/credential/",
                "yellow",
            )
        if conversation.session is None:
            ending = (
                f" That ends the open {conversation.replaces} session."
                if conversation.replaces
                else ""
            )
            note(
                f"A message starts a new {conversation.workflow} session. So does Enter "
                f"alone, from the task's own words.{ending}"
            )

    async def run(self) -> None:
        with patch_stdout(raw=True):
            for job in (self._listen(), self._follow(), self._keep_in_step()):
                self._start(job)
            with suppress(EOFError):
                while (line := await self._read()) not in ("/quit", "/exit"):
                    await self._take(line)
            for running in self._jobs:
                running.cancel()
        if self.file and (said := self.file.sync()):
            output.say(said)

    async def _read(self) -> str:
        default, self.draft = ("", self.draft) if self.asking else (self.draft, "")
        return (await self.prompt.prompt_async(default=default)).strip()

    async def _take(self, line: str) -> None:
        conversation, asking = self.conversation, self.asking
        try:
            await self._sync_file()
            if line == "/retry":
                await asyncio.to_thread(conversation.act, "retry")
            elif line == "/help":
                self.transcript.note(HELP)
            elif asking is None:
                await asyncio.to_thread(conversation.send, line)
            elif line:
                answer = asking.take(line)
                self.transcript.note(f"> {line}\n", "bold")
                if answer is None:
                    self.transcript.note(asking.text, "cyan")
                else:
                    await asyncio.to_thread(conversation.act, "answer", answer)
                    self.asking = None if self.asking is asking else self.asking
        except Failure as failure:
            self.transcript.note(str(failure), "red")
            self.draft = self.draft if asking else line
        self._changed.set()

    def _message(self) -> str:
        tail = self.transcript.unsettled.strip()[-1500:].splitlines()[-UNSETTLED_LINES:]
        return "\n".join([*tail, "? " if self.asking else "> "])

    def _bar(self) -> str:
        conversation = self.conversation
        state = "offline" if self.is_offline else conversation.status
        stop = ["ctrl+c stop"] if conversation.is_busy else []
        where = f" {conversation.task['key']} {conversation.workflow}: {state}"
        return " · ".join([where, "ctrl+y plan", *stop, "ctrl+d leave"])

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-y")
        def plan(event: KeyPressEvent) -> None:
            self._start(self._open_plan())

        @keys.add("c-c")
        def stop(event: KeyPressEvent) -> None:
            if self.conversation.is_busy:
                self._start(asyncio.to_thread(self.conversation.act, "stop"))
            else:
                event.current_buffer.reset()

        @keys.add("escape", "enter")
        def new_line(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text("\n")

        return keys

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        async def reporting() -> None:
            try:
                await job
            except (Failure, OSError) as failure:
                self.transcript.note(str(failure), "red")

        task = asyncio.create_task(reporting())
        self._jobs.add(task)
        task.add_done_callback(self._jobs.discard)

    async def _listen(self) -> None:
        url = f"ws{self.server.url.removeprefix('http')}/ws/tasks/{self.conversation.task['id']}/"
        while True:
            with suppress(OSError, WebSocketException):
                async with connect(
                    url,
                    additional_headers=self.server.headers,
                    proxy=None if self.server.is_on_this_machine else True,
                ) as socket:
                    self._changed.set()
                    async for _ in socket:
                        self._changed.set()
            await asyncio.sleep(POLL_SECONDS)

    async def _follow(self) -> None:
        while True:
            self._changed.clear()
            try:
                await self._catch_up()
                self.is_offline = False
            except Failure as failure:
                if not self.is_offline:
                    self.transcript.note(str(failure), "red")
                self.is_offline = True
            self.prompt.app.invalidate()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), POLL_SECONDS)

    async def _catch_up(self) -> None:
        session, messages = await asyncio.to_thread(self.conversation.fetch, self.transcript.after)
        if session is None:
            return
        self.conversation.session, pending = session, session["pending"]
        self.transcript.take(messages, is_running=session["status"] == "running")
        state = session["status"], session["error"], pending and pending["id"]
        if state == self._shown:
            return
        self._shown, self.asking, typed = (
            state,
            pending and Asking(pending),
            self.prompt.default_buffer,
        )
        if self.asking:
            # What was being typed before it came must not become its answer.
            self.draft, typed.text = self.draft or typed.text, ""
            self.transcript.note(self.asking.text, "cyan")
        elif session["status"] == "failed":
            self.transcript.note(f"{session['error']} Type /retry to go on.", "red")
        elif session["status"] == "archived":
            self.transcript.note("This session has ended. Run `banto chat` again for another.")

    async def _open_plan(self) -> None:
        if (plan := await asyncio.to_thread(self.conversation.plan)) is None:
            await run_in_terminal(lambda: print(editing.NO_PLAN, file=sys.__stderr__, flush=True))
            return
        chosen, task_id = editor.chosen(), self.conversation.task["id"]
        async with self._using_file:
            file, said = await asyncio.to_thread(open_plan, self.server, task_id, plan)
            if chosen.has_a_window:
                self.file, news = file, [said, f"Opened {file.path}"]
                chosen.start(file.path)
            else:
                news = [
                    said,
                    *await run_in_terminal(lambda: editing.attend(file, chosen.start(file.path))),
                ]
        for line in filter(None, news):
            self.transcript.note(line)

    async def _keep_in_step(self) -> None:
        while True:
            await asyncio.sleep(editing.SYNC_SECONDS)
            await self._sync_file()

    async def _sync_file(self) -> None:
        """Also before each message, which may be about an edit that was saved a moment ago."""
        async with self._using_file:
            try:
                said = await asyncio.to_thread(self.file.sync) if self.file else ""
            except (Failure, OSError) as failure:
                said = str(failure)
        if said and said != self._file_news:
            self.transcript.note(said)
        self._file_news = said
