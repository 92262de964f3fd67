"""The pages under docs/, served inside the app."""

import markdown
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe


def page(request: HttpRequest, name: str = "getting-started") -> HttpResponse:
    texts = {
        path.stem: path.read_text(encoding="utf-8")
        for path in sorted((settings.CONTENT_DIR / "docs").glob("*.md"))
    }
    if name not in texts:
        raise Http404
    titles = {stem: text.partition("\n")[0].removeprefix("# ") for stem, text in texts.items()}
    html = markdown.markdown(texts[name], extensions=["fenced_code", "tables", "toc"])
    context = {"name": name, "title": titles[name], "titles": titles, "html": mark_safe(html)}
    return render(request, "banto/manual.html", context)
