"""The tool with which the agent proposes tickets. It can fill the preview, and nothing more."""

from typing import Any

from planning import plan_files
from tickets import proposals
from workspaces.agent.tools import AgentTool
from workspaces.errors import Refused
from workspaces.models import Turn


def _propose(turn: Turn, arguments: dict[str, Any]) -> str:
    plan = turn.session.plans.get()
    plan_files.catch_up(plan)
    if plan.latest is None:
        raise Refused("Write the plan first: tickets quote its sections.")
    proposals.replace(plan, [proposals.Proposal(**ticket) for ticket in arguments["tickets"]])
    return (
        f"The Tickets tab now shows {plan.tickets.count()} tickets. No issue has been created. "
        "A person must finalize the plan, check the tickets and publish them."
    )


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
        "labels": {"type": "array", "items": {"type": "string"}},
        "milestone": {"type": "string", "description": "Its title. Only if people named one."},
    },
    "required": ["title"],
    "additionalProperties": False,
}

PROPOSE_TICKETS = AgentTool(
    name="propose_tickets",
    label="Propose tickets",
    icon="ticket",
    description=(
        "Propose the tickets for the plan, in order, once a person says that it is complete. "
        "Send the whole list each time: it replaces those that no person has edited or published. "
        "This fills a preview for people to adjust and confirm. It creates no issues."
    ),
    properties={"tickets": {"type": "array", "items": TICKET, "minItems": 1}},
    required=("tickets",),
    run=_propose,
)
