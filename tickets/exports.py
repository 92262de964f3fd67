"""A plan's tickets as a file."""

import csv
import io
import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from tickets import bodies
from tickets.preview import Preview, Row
from tickets.text.listed import link_text
from workspaces.errors import NotFound

COLUMNS = ("Section", "Labels", "Assignees", "Milestone", "Blocked by", "Status", "Link")
# A spreadsheet would run it as a formula, or turn it into a number, a date or a truth value.
NOT_TEXT = re.compile(r"\s*(?:[=+\-@＝＋－＠]|[$€£¥.]?\d[\d .,:/%eE-]*$|(?i:true|false)$)|[\t\r]")


def download(preview: Preview, kind: str) -> HttpResponse:
    writers = {"md": ("text/markdown", _markdown), "csv": ("text/csv", _csv)}
    if kind not in writers:
        raise NotFound("Tickets export as md or csv.")
    content_type, write = writers[kind]
    text = write(preview, [row for row in preview.rows if row.belongs])
    disposition = content_disposition_header(True, f"{preview.plan.task.key}-tickets.{kind}")
    headers = {"Content-Type": f"{content_type}; charset=utf-8", "Content-Disposition": disposition}
    return HttpResponse(text, headers=headers)


def _facts(row: Row) -> dict[str, str]:
    ticket = row.ticket
    values = [
        ", ".join(part.title for part in row.parts),
        ", ".join(ticket.labels),
        ", ".join(ticket.assignees),
        ticket.milestone,
        ", ".join(one.ticket.reference or one.ticket.title for one in row.blockers),
        ticket.card.get_status_display() if ticket.card else "Not published",
        ticket.url,
    ]
    return dict(zip(COLUMNS, values, strict=True))


def _markdown(preview: Preview, rows: list[Row]) -> str:
    blocks = [f"# Tickets of {link_text(preview.plan.title)}"]
    for row in rows:
        facts = [
            f"- **{name}:** {v if name == 'Link' else link_text(v)}"
            for name, v in _facts(row).items()
            if v
        ]
        blocks += [f"## {link_text(row.ticket.title)}", "\n".join(facts), row.texts["work"]]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _csv(preview: Preview, rows: list[Row]) -> str:
    """The byte-order mark is how Excel knows UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(["Title", *COLUMNS, "Body"])
    for row in rows:
        cells = [row.ticket.title, *_facts(row).values(), bodies.shown_body(row)]
        writer.writerow(f"'{cell}" if NOT_TEXT.match(cell) else cell for cell in cells)
    return f"\ufeff{file.getvalue()}"
