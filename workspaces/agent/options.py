"""The options that the CLI starts with. docs/security.md says what each one is for."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from asgiref.sync import sync_to_async
from claude_agent_sdk import (
    CanUseTool,
    ClaudeAgentOptions,
    PermissionResult,
    PermissionResultAllow,
    PermissionResultDeny,
    SdkMcpTool,
    ToolPermissionContext,
    create_sdk_mcp_server,
)

from workspaces import json_input, limits
from workspaces.agent import cli_settings, permissions, setup, spending, tools, turns
from workspaces.agent.process import CliProcess
from workspaces.agent.workflows import ToolPolicy
from workspaces.errors import Refused
from workspaces.models import Turn, Workspace

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
# The CLI puts a longer result in a file, which the guard would not let the agent read.
LONGEST_TOOL_RESULT = 40_000


def build(
    turn: Turn,
    workspace: Workspace,
    *,
    policy: ToolPolicy,
    system_prompt: str,
    process: CliProcess,
    stderr: Callable[[str], None],
) -> ClaudeAgentOptions:
    session = turn.session
    # In a file, because an argument is limited in length and visible to every local user.
    prompt_file = session.folder / "system-prompt.md"
    prompt_file.write_text(system_prompt, encoding="utf-8")
    own_tools = [_as_mcp(tool, turn) for tool in tools.registry.values()]
    is_own = policy.tools is None
    return ClaudeAgentOptions(
        cli_path=process.script,
        cwd=workspace.folder,
        env=process.environment(
            turns.mint_token(turn), setup.variables(workspace) if is_own else {}
        ),
        stderr=stderr,
        model=session.task.project.model or None,
        max_budget_usd=spending.left(session),
        resume=session.conversation_id or None,
        system_prompt={"type": "preset", "preset": "claude_code"},
        settings=cli_settings.as_json(policy, workspace.node.hook_url),
        setting_sources=["user", "project", "local"] if is_own else [],
        tools=None if policy.tools is None else list(policy.tools),
        disallowed_tools=list(policy.disallowed_tools),
        add_dirs=list(policy.extra_folders),
        mcp_servers={tools.SERVER: create_sdk_mcp_server(tools.SERVER, tools=own_tools)},
        strict_mcp_config=not is_own,
        permission_mode="default",
        can_use_tool=_ask_a_person(turn) if is_own else _deny,
        verbatim_prompts=True,
        include_partial_messages=True,
        max_buffer_size=64 * limits.MIB,
        extra_args={
            **({} if is_own else {"restricted": None}),
            "replay-user-messages": None,
            "append-system-prompt-file": str(prompt_file),
            "system-prompt-snapshot": "off",
        },
    )


def _ask_a_person(turn: Turn) -> CanUseTool:
    """For a call that could not be put off: a subagent's, or one of several made together."""
    one_at_a_time = asyncio.Lock()

    async def ask(
        name: str, arguments: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResult:
        async with one_at_a_time:
            question = await sync_to_async(permissions.hold)(turn, name, arguments)
            while question and not await sync_to_async(permissions.take_answer)(question):
                await asyncio.sleep(POLL_SECONDS)
        if question and question.kind == "question":
            return PermissionResultAllow(updated_input={**arguments, "answers": question.answers})
        if question and not question.is_allowed:
            return PermissionResultDeny(message=permissions.why_denied(question))
        return PermissionResultAllow()

    return ask


async def _deny(
    name: str, arguments: dict[str, Any], context: ToolPermissionContext
) -> PermissionResultDeny:
    """The CLI asks here only about a call that the hook has not allowed."""
    return PermissionResultDeny(message=f"{name} was refused: banto's guard did not allow it.")


def _as_mcp(tool: tools.AgentTool, turn: Turn) -> SdkMcpTool[Any]:
    async def handle(arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            arguments = json_input.made_storable(arguments)
            text, failed = await sync_to_async(tool.run)(turn, arguments), False
        except Refused as refused:
            text, failed = str(refused), True
        except Exception:
            logger.exception("The agent tool %s failed", tool.name)
            text, failed = "The tool failed inside banto.", True
        content = [{"type": "text", "text": limits.clip(text, LONGEST_TOOL_RESULT)}]
        return {"content": content, "is_error": failed}

    return SdkMcpTool(tool.name, tool.description, tool.schema, handle)
