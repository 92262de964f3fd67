"""A chat's tool calls. Built here because a template takes a tenth of a second over one page."""

from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe

from workspaces.models import Message
from workspaces.templatetags.ui import icon

register = template.Library()

TONES = {"refused": "is-bad", "failed": "is-waiting"}
ICONS = {"running": ("working", "working"), "refused": ("lock",)}


@register.simple_tag
def tool_calls(messages: list[Message]) -> SafeString:
    return mark_safe(f'<ul class="tool-calls">{"".join(map(_row, messages))}</ul>')


def _row(message: Message) -> str:
    def shown(name: str) -> str:
        return escape(str(message.details.get(name) or ""))

    state = shown("state")
    classes = TONES.get(state, "") + (" in-subagent" if shown("subagent") else "")
    outcomes = {"refused": f"refused: {shown('refusal')}", "failed": state, "stopped": state}
    return (
        f'<li id="call-{message.pk}" class="{classes}"><details><summary>'
        f"{icon(*ICONS.get(state, (shown('icon'),)))}"
        f'<span class="grow">{shown("label")} <code>{shown("target")}</code> '
        f"{outcomes.get(state, '')}</span>"
        f'<span class="measure optional">{shown("measure")}</span></summary>'
        f'<pre tabindex="0">{shown("output") or "No output."}</pre></details></li>'
    )
