"""Small pieces that every template may use without loading them."""

import re
from datetime import datetime
from functools import cache, lru_cache

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince

from workspaces import access, inbox, limits, markdown
from workspaces.agent import credentials, workflows
from workspaces.markdown.links import ATTACHMENT
from workspaces.models import Project, Session, User

register = template.Library()

LONGEST_SHOWN = 100_000


@register.simple_tag
@lru_cache(maxsize=512)
def icon(name: str, classes: str = "") -> SafeString:
    """Written out, since a browser takes far longer over a reference into the sprite."""
    opening = '<svg class="icon {}" viewBox="0 0 16 16" aria-hidden="true">'
    return format_html(opening + "{}</svg>", classes, mark_safe(_shapes().get(name, "")))


@register.simple_tag(takes_context=True)
def href(context: template.RequestContext, name: str, *args: object) -> SafeString:
    """A link's address, marked as current when this is its page."""
    url = reverse(name, args=args)
    current = ' aria-current="page"' if url == context.request.path else ""
    return format_html('href="{}"{}', url, mark_safe(current))


@register.simple_tag
def avatar(user: User | None) -> SafeString:
    """People are round, and the agent (None) is square."""
    if user is None:
        return format_html('<span class="avatar agent" aria-hidden="true">{}</span>', icon("noren"))
    return format_html(
        '<span class="avatar hue-{}" role="img" aria-label="{}">{}</span>',
        user.pk % 4 + 1,
        user.username,
        user.username[:1].upper(),
    )


@register.simple_tag
def clock(moment: datetime) -> SafeString:
    """A time of day. times.js moves it into the reader's zone."""
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), f"{moment:%H:%M} UTC")


@register.simple_tag
def ago(moment: datetime) -> SafeString:
    """How long ago. times.js keeps it current."""
    return format_html(
        '<time datetime="{}" data-ago>{} ago</time>', moment.isoformat(), timesince(moment, depth=1)
    )


@register.simple_tag
def projects_for(user: User) -> list[Project]:
    return access.listed_projects(user)


@register.simple_tag(takes_context=True)
def people_in(context: template.RequestContext, project: Project) -> list[User]:
    """Looked up once a request, however many fragments ask."""
    known = vars(context.request).setdefault("_people_in", {})
    if project.pk not in known:
        known[project.pk] = list(access.people_in(project))
    return list(known[project.pk])


@register.simple_tag
def unread_for(user: User) -> dict[str, object]:
    newest = inbox.newest_unread(user)
    return {"count": inbox.unread_for(user).count() if newest else 0, "newest": newest}


@register.filter
def images_in(text: str) -> list[str]:
    """The addresses of the attached images that some typed text links to."""
    return list(dict.fromkeys(found[0] for found in ATTACHMENT.finditer(text)))[:10]


@register.filter
def dollars(amount: float) -> str:
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


@register.filter
def workflow_name(key: str) -> str:
    return workflows.get(key).name


@register.filter
def record_url(session: Session) -> str:
    return workflows.get(session.workflow).record_url(session)


@register.filter
def shortened(text: str) -> str:
    return limits.clip(text, LONGEST_SHOWN)


@register.filter
def prose(text: str) -> SafeString:
    return _prose(shortened(text))


@lru_cache(maxsize=256)
def _prose(text: str) -> SafeString:
    return mark_safe(markdown.render(text))


@cache
def _shapes() -> dict[str, str]:
    sprite = (settings.PACKAGE_DIR / "static/banto/icons.svg").read_text(encoding="utf-8")
    return dict(re.findall(r'<symbol id="i-([\w-]+)"[^>]*>(.*?)</symbol>', sprite))


@register.simple_tag
def model_credential() -> str:
    return credentials.for_new_sessions()


@register.simple_tag
def in_demo() -> bool:
    return bool(settings.IS_DEMO)
