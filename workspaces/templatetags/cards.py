"""The board's cards. Every viewer fetches them all when one changes, so their HTML is kept."""

from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from workspaces.board import Card

register = template.Library()


@register.simple_tag
def cards(shown: list[Card], is_developer: bool) -> SafeString:
    return mark_safe("".join(_html(card, is_developer) for card in shown))


@lru_cache(maxsize=2048)
def _html(card: Card, is_developer: bool) -> str:
    context = {"card": card, "is_developer": is_developer}
    return render_to_string("workspaces/board/_card.html", context)
