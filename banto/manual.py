"""The pages under docs/, served inside the app."""

import markdown
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

# In reading order. Any other page follows these.
FIRST = [
    "getting-started",
    "people",
    "board",
    "planning",
    "review",
    "tickets",
    "carrying-out",
    "worktrees",
    "admin",
    "configuration",
    "security",
]


def page(request: HttpRequest, name: str = "getting-started") -> HttpResponse:
    paths = {path.stem: path for path in sorted((settings.CONTENT_DIR / "docs").glob("*.md"))}
    texts = {stem: paths[stem].read_text(encoding="utf-8") for stem in [*FIRST, *paths]}
    if name not in texts:
        raise Http404
    titles = {stem: text.partition("\n")[0].removeprefix("# ") for stem, text in texts.items()}
    html = markdown.markdown(texts[name], extensions=["fenced_code", "tables", "toc"])
    context = {"name": name, "title": titles[name], "titles": titles, "html": mark_safe(html)}
    return render(request, "banto/manual.html", context)
