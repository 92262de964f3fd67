"""The one button: commit what is left, push, and open or adopt the pull request."""

import re

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from tickets.delivery import agreed, following, reading
from tickets.models import Delivery
from tickets.text import issue_text
from tickets.trackers.base import OutcomeUnknown, TrackerError
from tickets.trackers.github import pulls
from workspaces import access, activity, events, limits, nodes, tending, updating
from workspaces.errors import Refused
from workspaces.git import changes, commits
from workspaces.git.remotes import github_host
from workspaces.git.wrapper import Credential, GitError
from workspaces.models import Task, User, Workspace

# What is between these is banto's to rewrite. The rest of a body is people's.
START, END = "<!-- banto:delivery -->", "<!-- /banto:delivery -->"
MOST_LISTED = 50
NO_CHANGES = "Nothing differs from the base branch yet."


@transaction.atomic
def request(task: Task, *, by: User, title: str = "") -> None:
    """A second press while the first is under way is harmless."""
    access.require_trusted(by, task.project)
    title = limits.one_line(title, "The title", longest=256, required=False) or task.title[:256]
    updating.require_resting(task)
    if not task.deliveries.filter(finished_at=None).exists():
        task.deliveries.create(requested_by=by, title=title)
        tending.request(task)


def label(task: Task) -> str:
    if not task.project.code_repository:
        return "Commit and push" if task.project.has_remote else "Commit"
    pull = following.current(task)
    return "Push update" if pull and pull.is_live else "Open pull request"


def tend(workspace: Workspace) -> None:
    """Each step can be taken again, so a restart costs nothing."""
    for delivery in workspace.task.deliveries.filter(finished_at=None):
        error = output = ""
        try:
            _deliver(delivery, workspace)
        except (Refused, TrackerError, OutcomeUnknown) as failure:
            error = limits.clip(str(failure), 2000)
            if isinstance(failure, GitError) and failure.output and delivery.step == "Committing":
                error, output = (
                    "The commit was refused, most likely by one of the repository's hooks.",
                    failure.output,
                )
        delivery.update(
            finished_at=timezone.now(), error=error, output=limits.clip_output(output, 30_000)
        )
        events.publish(workspace.task, "task.changed")


def _deliver(delivery: Delivery, workspace: Workspace) -> None:
    task, by, folder = workspace.task, delivery.requested_by, workspace.folder
    project = task.project
    access.require_trusted(by, project)
    _step(delivery, "Committing")
    changed = [one["path"] for one in reading.read_here(workspace, "")["files"]]
    if not changed:
        raise Refused(NO_CHANGES)
    message = f"{delivery.title}\n\nFor {task.key}.\n"
    commits.commit_all(
        folder,
        workspace.branch,
        but=workspace.private_files,
        message=message,
        author=by.git_identity,
        env=project.variables,
    )
    commits.require_not_committed(folder, workspace.copied_files, since=workspace.start_commit)
    if project.has_remote:
        _step(delivery, "Pushing")
        own = by.github_token and Credential(github_host(settings.GITHUB_API_URL), by.github_token)
        commits.push(folder, workspace.branch, credential=own or project.git_credential, hooks=True)
        workspace.update(pushed_at=timezone.now())
    else:
        workspace.update(keeps_branch=True)
    if project.code_repository:
        _step(delivery, "Writing the pull request")
        _publish(delivery, workspace, _body(task, changed))
    else:
        activity.record(
            task,
            by,
            "branch",
            f"{'pushed' if project.has_remote else 'committed to'} {workspace.branch}",
        )
    delivery.update(commit=changes.head(folder))


def _step(delivery: Delivery, step: str) -> None:
    delivery.update(step=step)
    events.publish(delivery.task, "task.changed", board=False)


def _publish(delivery: Delivery, workspace: Workspace, body: str) -> None:
    task, by = workspace.task, delivery.requested_by
    project, title = task.project, issue_text.quiet(delivery.title)[0]
    found = pulls.open_or_adopt(project, workspace.branch, by=by, title=title, body=body)
    place = {"repository": project.code_repository, "number": found["number"]}
    was_plan_only = task.pull_requests.filter(**place, is_plan_only=True).exists()
    fields = {
        "url": found["html_url"],
        "is_plan_only": False,
        "state": "open",
        "due_at": timezone.now(),
    }
    pull, is_new = task.pull_requests.update_or_create(
        **place, defaults=fields, create_defaults=fields | {"opened_by": by}
    )
    did = "opened" if is_new or was_plan_only else "pushed an update to"
    activity.record(task, by, "pr", f"{did} pull request #{pull.number}", url=pull.url)
    theirs = "" if was_plan_only else found.get("body") or ""
    if body not in theirs.replace("\r\n", "\n"):
        merged, count = re.subn(
            f"{START}.*?{END}", lambda _: issue_text.with_ticks_of(theirs, body), theirs, flags=re.S
        )
        update = {"body": merged if count else f"{theirs}\n\n{body}".strip()}
        with pulls.connect(project, by, pull.repository) as client:
            client.write(
                "PATCH",
                f"pulls/{pull.number}",
                update | ({"title": title} if was_plan_only else {}),
            )


def _body(task: Task, changed: list[str]) -> str:
    compared, here = agreed.compare(task, changed), task.project.code_repository
    issues = (
        task.issues.filter(tracker="github").exclude(number=None).exclude(ticket__is_parent=True)
    )
    closing = [f"Closes {'' if one.target == here else one.target}#{one.number}" for one in issues]
    lists = {
        "Planned, but not touched": [f"`{path}`" for path in compared.untouched],
        "Changed, but not planned": [f"`{path}`" for path in compared.unplanned],
        "Acceptance criteria": [f"[ ] {text}" for text in compared.criteria],
    }
    report = [f"**{name}**\n\n{_list(items)}" for name, items in lists.items() if items]
    if compared.names_files and not (compared.untouched or compared.unplanned):
        report.insert(0, "The files changed are the files planned.")
    heading = ["## Planned against delivered"] if report else []
    link = f"From [{task.key}]({nodes.public_url(task.get_absolute_url())}) in banto."
    text = issue_text.quiet("\n\n".join([*closing, link, *heading, *report]))[0]
    return f"{START}\n{issue_text.fit(text, 50_000)}\n{END}"


def _list(items: list[str]) -> str:
    more = [f"and {len(items) - MOST_LISTED:,} more"] if len(items) > MOST_LISTED else []
    return "\n".join(f"- {item}" for item in [*items[:MOST_LISTED], *more])
