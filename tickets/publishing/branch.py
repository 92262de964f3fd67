"""Pushing the plan's branch first, so that issues can link to its file, and its pull request."""

from django.db import transaction

from tickets.models import Publication
from tickets.publishing.run import Wait
from tickets.text import issue_text
from tickets.trackers.base import Throttled, TrackerError
from tickets.trackers.github import pulls
from workspaces import activity, nodes, tending
from workspaces.errors import Refused
from workspaces.models import Workspace

Push = Publication.Push


def push_first(publication: Publication) -> None:
    """A failure here is a warning, since the issues are worth having without the link."""
    if publication.push not in (Push.WANTED, Push.REQUESTED):
        return
    plan, warning = publication.plan, ""
    try:
        if publication.push == Push.WANTED:
            with transaction.atomic():
                tending.request_push(plan.task, by=publication.confirmed_by)
                publication.update(push=Push.REQUESTED)
        workspace = Workspace.objects.get(task=plan.task)
        if workspace.is_busy and not workspace.node.is_up:
            raise Wait(5, "The plan's branch is to be pushed first, and its node is down.")
        if workspace.is_busy:
            raise Wait(0.5, "Pushing the plan's branch.")
        commit = plan.commits.filter(revision=publication.revision).last()
        if failure := workspace.error or workspace.push_error or (commit and commit.error):
            raise Refused(failure)
        _open_pull_request(publication, workspace)
    except Throttled:
        raise
    except (Refused, TrackerError) as error:
        warning = f"No pull request was opened for the plan. {error}"
    publication.update(push=Push.DONE, warning=warning)


def _open_pull_request(publication: Publication, workspace: Workspace) -> None:
    plan, project = publication.plan, publication.plan.task.project
    changed = nodes.ask(workspace.node, "workspaces.jobs.list_committed_files", workspace.pk)
    if others := set(changed) - set(plan.task.plans.values_list("path", flat=True)):
        raise Refused(f"Its branch also changes other files, such as {min(others)}.")
    url = nodes.public_url(publication.revision.get_absolute_url())
    body = (
        f"The final plan of {plan.task.key}, [revision {publication.revision.number}]({url}).\n\n"
        "Merging this puts the plan in the repository. It closes none of the plan's issues."
    )
    title = issue_text.quiet(f"Plan: {plan.title}")[0]
    found = pulls.open_or_adopt(
        project, workspace.branch, by=publication.confirmed_by, title=title, body=body
    )
    pull, is_new = plan.task.pull_requests.get_or_create(
        repository=project.code_repository,
        number=found["number"],
        defaults={
            "url": found["html_url"],
            "is_plan_only": True,
            "opened_by": publication.confirmed_by,
        },
    )
    if is_new:
        text = f"opened #{pull.number}, a pull request for the plan"
        activity.record(plan.task, publication.confirmed_by, "pr", text, url=pull.url)
