"""A run: the job that hosts the CLI for one turn of a session."""

import logging
from collections import deque
from contextlib import suppress
from pathlib import Path

from asgiref.sync import async_to_sync
from claude_agent_sdk import ClaudeSDKError
from django.conf import settings
from filelock import Timeout

from workspaces import copied_files, nodes, outages, tending, updating
from workspaces.agent import failures, options, prompts, setup, spending, turns, workflows
from workspaces.agent.conversation import Conversation, ConversationLost
from workspaces.agent.process import CliProcess
from workspaces.agent.receipts import Receipt
from workspaces.agent.recorder import Recorder
from workspaces.errors import Refused
from workspaces.models import Message, Session, Turn, Workspace
from workspaces.terminal import job as terminal

logger = logging.getLogger(__name__)

FRESH_START = "The earlier conversation could not go on, so a fresh one started from the plan."


def run(session_id: int) -> None:
    task_id = Session.objects.values_list("task", flat=True).get(pk=session_id)
    # The task's last run may be just letting go. If it goes on, this job was a repeat.
    with suppress(Timeout), nodes.lock(turns.host_lock(task_id)).acquire(timeout=2):
        if turn := turns.claim(session_id):
            _see_through(turn)


def _see_through(turn: Turn) -> None:
    session = turn.session
    name = f"{session.task.key}: turn {turn.pk} of {session.workflow} session {session.pk}"
    logger.info("%s started", name)
    error = failures.UNEXPECTED
    try:
        error = Run(turn).host()
    except setup.Interrupted:
        error = turns.INTERRUPTED if nodes.stopping.is_set() else ""
    except Refused as refused:
        error = str(refused)
    except Exception as failure:
        logger.exception("%s hit an error", name)
        error = outages.explain(failure) or error
    finally:
        if error:
            logger.warning("%s failed: %s", name, error)
        else:
            logger.info("%s ended", name)
        outages.outlast(lambda: turns.release(turn, error=error), unless=nodes.stopping)


class Run:
    def __init__(self, turn: Turn) -> None:
        self.turn, self.session = turn, turn.session
        self.workflow = workflows.get(self.session.workflow)
        self.workspace: Workspace = self.session.task.workspace

    def host(self) -> str:
        """Returns why the turn failed, or an empty string."""
        if not self.session.is_terminal:
            spending.left(self.session)
        folder = Path(settings.DATA_DIR, "sessions", str(self.session.pk))
        folder.mkdir(parents=True, exist_ok=True)
        self.session.update(directory=str(folder))
        self._prepare_worktree()
        policy = self.workflow.prepare(self.turn, self.workspace)
        if self.session.is_terminal:
            return terminal.run(self.turn, self.workspace, self.workflow, policy)
        receipt = Receipt(self.turn, self.workspace)
        try:
            return self._converse(policy, may_start_afresh=True)
        except ConversationLost:
            self.session.update(conversation_id="", conversation_cost=0)
            self._note(FRESH_START)
            return self._converse(policy, may_start_afresh=False)
        finally:
            self.workflow.finish(self.turn)
            receipt.write()

    def _prepare_worktree(self) -> None:
        workspace = self.workspace
        is_fresh = workspace.state == Workspace.State.NEW
        tending.bring_up_to_date(workspace)
        if not is_fresh and self.session.turns.count() == 1:
            plans = list(self.session.task.sessions.values_list("plan_file_path", flat=True))
            with suppress(Refused):  # The session is worth having on the base as it was.
                updating.catch_up_if_untouched(workspace, own_files=plans)
        if self.session.runs_commands:
            setup.prepare(self.turn, workspace)
        else:
            copied_files.take_out(workspace)

    def _converse(self, policy: workflows.ToolPolicy, *, may_start_afresh: bool) -> str:
        prompt = prompts.for_turn(self.turn, self.workflow)
        recorder = Recorder(self.turn, self.workflow, self.workspace.folder)
        stderr: deque[str] = deque(maxlen=5)
        finished = not recorder.should_stop() and self._exchange(prompt, policy, recorder, stderr)

        if recorder.was_stopped:
            self._note("Stopped.")
            return ""
        if recorder.context_is_full:
            if not may_start_afresh:
                self.session.update(conversation_id="")
                return failures.CONTEXT_FULL
            self.turn.messages.filter(role=Message.Role.USER).update(delivered_at=None)
            raise ConversationLost
        if recorder.was_cut_short:
            return turns.INTERRUPTED
        return recorder.failure or ("" if finished else failures.from_exit("\n".join(stderr)))

    def _exchange(
        self,
        prompt: list[str],
        policy: workflows.ToolPolicy,
        recorder: Recorder,
        stderr: deque[str],
    ) -> bool:
        process = CliProcess(self.session.folder)
        cli_options = options.build(
            self.turn,
            self.workspace,
            policy=policy,
            system_prompt=self.workflow.system_prompt(self.turn, self.workspace),
            process=process,
            stderr=stderr.append,
        )
        self.turn.update(activity="Starting the agent", hooks_loaded=False)
        try:
            # Not asyncio.run: this way database calls come back to the job's own thread.
            return async_to_sync(Conversation(cli_options, process, recorder).hold)(prompt)
        except ClaudeSDKError as error:
            logger.warning("Claude Code ended in turn %s: %s", self.turn.pk, error)
            return False
        finally:
            process.kill()
            recorder.close()

    def _note(self, text: str) -> None:
        self.session.messages.create(turn=self.turn, role=Message.Role.NOTICE, text=text)
