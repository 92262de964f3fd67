"""Pull requests, and addresses on GitHub's site."""

from contextlib import closing
from urllib.parse import quote, urlsplit

from django.conf import settings

from tickets.trackers.base import OutcomeUnknown, Rejected, TrackerError
from tickets.trackers.github import tokens
from tickets.trackers.github.client import JSON, Client
from workspaces.git.remotes import github_host
from workspaces.models import Project


def file_url(repository: str, commit: str, path: str) -> str:
    api = settings.GITHUB_API_URL
    return f"{urlsplit(api).scheme}://{github_host(api)}/{repository}/blob/{commit}/{quote(path)}"


def open_or_adopt(project: Project, branch: str, *, title: str, body: str) -> JSON:
    """The open pull request for the branch, made if there is none."""
    repository = project.code_repository
    fields = {"title": title[:256], "body": body, "head": branch, "base": project.base_branch}
    with closing(Client(repository, tokens.token_of(project), rights="Pull requests")) as client:
        try:
            return client.write("POST", "pulls", fields)
        except (Rejected, OutcomeUnknown) as error:
            head = f"{repository.partition('/')[0]}:{branch}"
            for found in client.each("pulls", state="open", head=head):
                if found["head"]["ref"] == branch:
                    return found
            raise TrackerError(str(error)) from error
