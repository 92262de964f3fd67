"""The pages under docs/, served inside the app."""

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
    "command-line",
    "api",
    "configuration",
    "deployment",
    "backups",
    "security",
]


def read() -> dict[str, str]:
    paths = {path.stem: path for path in sorted((settings.CONTENT_DIR / "docs").glob("*.md"))}
    return {
        stem: paths[stem].read_text(encoding="utf-8") for stem in dict.fromkeys([*FIRST, *paths])
    }


def titles(texts: dict[str, str]) -> dict[str, str]:
    return {stem: text.partition("\n")[0].removeprefix("# ") for stem, text in texts.items()}


def page(request: HttpRequest, name: str = "getting-started") -> HttpResponse:
    texts = read()
    headings = titles(texts)
    if name not in texts:
        raise Http404
    import markdown  # An idle server is spared its megabytes.

    html = markdown.markdown(texts[name], extensions=["fenced_code", "tables", "toc"])
    context = {"name": name, "title": headings[name], "titles": headings, "html": mark_safe(html)}
    return render(request, "banto/manual.html", context)
