"""The agent's tools for tickets. It can read the preview and fill it, and nothing more."""

import json
from typing import Any

from planning import plan_files
from planning.models import Plan
from tickets import agent_proposals
from tickets.preview import Preview
from workspaces.agent.tools import AgentTool
from workspaces.errors import Refused
from workspaces.models import Turn


def _plan(turn: Turn) -> Plan:
    plan = turn.session.plans.get()
    plan_files.catch_up(plan)
    if plan.latest is None:
        raise Refused("Write the plan first: tickets quote its sections.")
    return plan


def _list(turn: Turn, arguments: dict[str, Any]) -> str:
    described = (
        {
            "title": row.ticket.title,
            "sections": [part.title for part in row.parts],
            "labels": row.ticket.labels,
            "assignees": row.ticket.assignees,
            "milestone": row.ticket.milestone,
            "blocked_by": [other.ticket.title for other in row.blockers],
            "action": row.action if row.ticket.included else "left out",
            "published_as": row.ticket.reference,
            "set_by_a_person": row.ticket.edited,
        }
        for row in Preview(_plan(turn)).rows
    )
    lines = (
        json.dumps({k: v for k, v in one.items() if v}, ensure_ascii=False) for one in described
    )
    return "\n".join(lines) or "There are no tickets yet."


def _propose(turn: Turn, arguments: dict[str, Any]) -> str:
    agent_proposals.fill_preview(_plan(turn), arguments["tickets"])
    return (
        "No issue has been created. A person must finalize the plan, check the tickets and publish "
        f"them. The Tickets tab now shows:\n\n{_list(turn, {})}"
    )


NAMES = {"type": "array", "items": {"type": "string"}}
TICKET = {
    "type": "object",
    "properties": {
        "title": {"type": "string", "description": "Imperative, without the phase's number."},
        "section": {
            "type": "string",
            "description": "A heading of the plan, as written. The issue quotes its section.",
        },
        "description": {
            "type": "string",
            "description": "Markdown, only for what the section and the overview do not say.",
        },
        "labels": NAMES,
        "assignees": {
            **NAMES,
            "description": "The tracker's user names. Only if people gave them.",
        },
        "milestone": {"type": "string", "description": "Its title. Only if people named one."},
        "blocked_by": {
            **NAMES,
            "description": "Titles of other tickets. Leave it out to use what the plan states.",
        },
    },
    "required": ["title"],
    "additionalProperties": False,
}

TOOLS = [
    AgentTool(
        name="propose_tickets",
        label="Propose tickets",
        icon="ticket",
        description=(
            "Propose the tickets for the plan, in order, once a person says that it is complete. "
            "Send the whole list each time. Published tickets, and fields that a person has set, "
            "are kept. This fills a preview for people to adjust and confirm. It creates no issues."
        ),
        properties={"tickets": {"type": "array", "items": TICKET, "minItems": 1}},
        required=("tickets",),
        run=_propose,
    ),
    AgentTool(
        name="list_tickets",
        label="List tickets",
        icon="ticket",
        description="List the tickets that the preview has now, with people's own changes.",
        properties={},
        run=_list,
    ),
]
