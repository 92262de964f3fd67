from django import template

from banto import bundles

register = template.Library()


@register.filter
def bundle(names: str) -> str:
    """The one address of the static files that are named, with spaces between."""
    return bundles.url_for(*names.split())
