"""The text of an issue. It must make sense to someone who has not read the plan."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from planning.text.labels import split_heading
from tickets.preview import Preview, Row
from tickets.text import excerpts, issue_text
from tickets.text.listed import link_text
from tickets.trackers.github import pulls
from workspaces import nodes

LONGEST_PASSAGE = 4000
HEADINGS = {
    "criteria": "Acceptance criteria from the plan",
    "decisions": "Decisions",
    "notes": "Notes from those who approved the plan",
    "context": "Context",
}
LOOPBACK = (
    "Each issue would link to the plan only at this machine's own address, which others cannot "
    "open. Set BANTO_URL, or push the plan."
)


def title_of(row: Row) -> str:
    quiet = issue_text.quiet(row.ticket.title)[0]
    return quiet[:256].strip()


def body_of(row: Row) -> str:
    rest = _rest(row)
    work = issue_text.fit(issue_text.quiet(row.texts["work"])[0], _room(row, rest))
    return f"{work}\n\n{rest}".lstrip("\n")


def shown_body(row: Row) -> str:
    """What would be sent or, with nothing to send, what the issue holds."""
    issue = row.ticket.known_issue
    return issue.body if issue and row.action in ("unchanged", "dropped") else body_of(row)


def card_text(texts: dict[str, str]) -> str:
    """A card leaves out the rest, since the plan is one click away."""
    return issue_text.fit(_join(texts["work"], _passage("criteria", texts["criteria"])), 16_000)


def warnings(row: Row) -> list[str]:
    issue, longest = row.ticket.known_issue, row.preview.tracker.longest_body
    if not (issue or row.preview.tracker.keeps_issues) or row.action not in ("create", "update"):
        return []
    said = []
    if issue and issue.target != row.preview.target:
        said.append(f"#{issue.number} is in {issue.target}, and will be updated there.")
    size = issue_text.size(row.texts["work"])
    if size > longest / 2 and size > _room(row, _rest(row)):
        said.append(f"This is cut short, since an issue takes at most {longest:,} characters.")
    if mentions := _mentions(row):
        said.append(f"It mentions {', '.join(mentions[:5])}. Nobody will be notified by that.")
    return said


def link_warning(preview: Preview) -> str:
    """Empty if others will be able to follow an issue's link to the plan."""
    is_pushed = preview.project.code_repository and preview.commit and preview.commit.is_pushed
    return LOOPBACK if preview.tracker.keeps_issues and not is_pushed and _is_on_loopback() else ""


def _is_on_loopback() -> bool:
    host = urlsplit(nodes.public_url("/")).hostname or "localhost"
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def _mentions(row: Row) -> list[str]:
    texts = [row.ticket.title, *row.texts.values()]
    return list(dict.fromkeys(name for text in texts for name in issue_text.quiet(text)[1]))


def _room(row: Row, rest: str) -> int:
    return row.preview.tracker.longest_body - issue_text.size(rest) - 2


def _rest(row: Row) -> str:
    passages = [_passage(name, issue_text.quiet(row.texts[name])[0]) for name in HEADINGS]
    return _join(_relations(row), *passages, "---", _origin(row), row.ticket.marker) + "\n"


def _passage(name: str, text: str) -> str:
    return f"## {HEADINGS[name]}\n\n{issue_text.fit(text, LONGEST_PASSAGE)}" if text else ""


def _relations(row: Row) -> str:
    """Always in words too, for a tracker that has no such links, and to say what "Phase 1" is."""
    preview, parent = row.preview, row.preview.parent
    if row is parent:
        members = [one for one in preview.rows if one.belongs]
        return _join("## Tickets", "\n".join(f"- {_name(one, row)}" for one in members))
    named = excerpts.of(row.revision.content).named_in(row.texts["work"])
    others = [
        one for one in preview.rows if one.belongs and one is not row and one not in row.blockers
    ]
    mentioned = [one for one in others if set(one.parts) & set(named)]
    lines = [f"- Blocked by {_name(one, row)}" for one in row.blockers[:50]]
    lines += [f"- Mentioned above: {_name(one, row)}" for one in mentioned[:20]]
    if parent and parent.exists:
        lines.append(f"- Part of {_name(parent, row)}")
    return _join("## Related", "\n".join(lines)) if lines else ""


def _name(other: Row, seen_from: Row) -> str:
    issue, own = other.ticket.known_issue, seen_from.ticket.issue
    here = own.target if own else seen_from.preview.target
    number = f"{'' if issue.target == here else issue.target}#{issue.number} " if issue else ""
    labels = ", ".join(filter(None, (split_heading(part.title)[0] for part in other.parts)))
    title = link_text(title_of(other)[:100])
    return f"{number}{title}{f' ({labels})' if labels[:1].isalpha() else ''}"


def _origin(row: Row) -> str:
    preview, plan, revision = row.preview, row.preview.plan, row.revision
    url = nodes.public_url(revision.get_absolute_url())
    if row.parts:
        url += f"?view=rendered#{row.parts[0].anchor}"
    title = link_text(issue_text.quiet(plan.title)[0])
    origin = f"From the plan [{title}]({url}), revision {revision.number}"
    commit, repository = preview.commit, preview.project.code_repository
    if commit and repository and commit.is_pushed:
        lines = f"?plain=1#L{row.parts[0].start}-L{row.parts[0].end}" if row.parts else ""
        origin += f": [`{plan.path}`]({pulls.file_url(repository, commit.sha, plan.path)}{lines})"
    elif plan.is_for_the_repository and plan.path:
        origin += f": `{plan.path}` on branch `{plan.task.workspace.branch}`"
    return f"{origin}."


def _join(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
