"""One exchange with a running CLI: send the prompt, follow the reply, stop when asked."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import claude_agent_sdk as sdk
from asgiref.sync import sync_to_async

from workspaces.agent.process import CliProcess
from workspaces.agent.recorder import LOOK_FOR_A_STOP, Recorder

TICK = 0.1  # how often streamed words are stored
GRACE = 2  # how long an interrupted CLI has before it is killed
# Resumed for an answer, a CLI that has forgotten its question would wait for a prompt for ever.
SILENCE = 45


class ConversationLost(Exception):
    """Claude Code cannot continue this conversation."""


class Conversation:
    def __init__(
        self, options: sdk.ClaudeAgentOptions, process: CliProcess, recorder: Recorder
    ) -> None:
        self.client = sdk.ClaudeSDKClient(options)
        self.process, self.recorder = process, recorder
        self.words: list[str] = []
        self.stirred = asyncio.Event()  # There are words to store, or the turn has failed.
        self.unrecorded: Exception | None = None

    async def hold(self, prompt: list[str]) -> bool:
        """Returns whether the CLI gave a result, rather than just ending."""
        watcher = asyncio.create_task(self._watch())
        try:
            async with self.client:
                if prompt:
                    await self.client.query(_user_message(prompt))
                return await self._follow(patience=None if prompt else SILENCE)
        except sdk.ResultError as error:
            if "No conversation found" in str(error):
                raise ConversationLost from error
            raise
        finally:
            watcher.cancel()
            if self.unrecorded:
                raise self.unrecorded
            await self._flush()
        return False

    async def _follow(self, *, patience: float | None) -> bool:
        try:
            async with asyncio.timeout(patience) as silence:
                async for message in self.client.receive_messages():
                    silence.reschedule(None)
                    if isinstance(message, sdk.StreamEvent):
                        self._collect(message)
                        continue
                    await self._flush()
                    await sync_to_async(self.recorder.take)(message)
                    if self.recorder.failure:
                        self.stirred.set()
                    if isinstance(message, sdk.ResultMessage):
                        return True
        except TimeoutError as error:
            raise ConversationLost from error
        return False

    def _collect(self, message: sdk.StreamEvent) -> None:
        delta = message.event.get("delta", {})
        if delta.get("type") == "text_delta" and message.parent_tool_use_id is None:
            self.words.append(delta["text"])
            self.stirred.set()

    async def _flush(self) -> None:
        if self.words:
            text, self.words = "".join(self.words), []
            await sync_to_async(self.recorder.stream)(text)

    async def _watch(self) -> None:
        try:
            should_stop = sync_to_async(self.recorder.should_stop)
            while not (self.recorder.may_have_to_stop and await should_stop()):
                self.stirred.clear()
                await self._flush()
                await asyncio.sleep(TICK)
                with suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_FOR_A_STOP - TICK):
                        await self.stirred.wait()
        except Exception as error:  # An agent that nobody can follow or stop must not go on.
            self.unrecorded = error
        # On a CLI that is starting or dying, an interrupt fails or hangs.
        with suppress(Exception):
            await asyncio.wait_for(self.client.interrupt(), GRACE)
            await asyncio.sleep(GRACE)
        while True:
            self.process.kill()
            await asyncio.sleep(TICK)


async def _user_message(parts: list[str]) -> AsyncIterator[dict[str, Any]]:
    content = [{"type": "text", "text": part} for part in parts]
    yield {
        "type": "user",
        "message": {"role": "user", "content": content},
        "parent_tool_use_id": None,
    }
