"""Pull requests, and addresses on GitHub's site."""

from contextlib import closing
from urllib.parse import quote, urlsplit

from django.conf import settings

from tickets.trackers.base import OutcomeUnknown, Rejected, TrackerError
from tickets.trackers.github import tokens
from tickets.trackers.github.client import JSON, Client
from workspaces.git.remotes import github_host
from workspaces.models import Project, User


def file_url(repository: str, commit: str, path: str) -> str:
    api = settings.GITHUB_API_URL
    return f"{urlsplit(api).scheme}://{github_host(api)}/{repository}/blob/{commit}/{quote(path)}"


def connect(project: Project, person: User | None, repository: str) -> closing[Client]:
    """With this person's own token if they have stored one, so that what is made is theirs."""
    token = (person.github_token if person and person.is_active else "") or tokens.token_of(project)
    return closing(Client(repository, token, rights="Pull requests"))


def open_or_adopt(project: Project, branch: str, *, by: User, title: str, body: str) -> JSON:
    """The open pull request for the branch, made if there is none."""
    repository = project.code_repository
    fields = {"title": title[:256], "body": body, "head": branch, "base": project.base_branch}
    with connect(project, by, repository) as client:
        if found := _open_for(client, branch):
            return found
        try:
            return client.write("POST", "pulls", fields)
        except (Rejected, OutcomeUnknown) as error:
            if found := _open_for(client, branch):
                return found
            raise TrackerError(str(error)) from error


def _open_for(client: Client, branch: str) -> JSON | None:
    found = client.each(
        "pulls", state="open", head=f"{client.repository.partition('/')[0]}:{branch}"
    )
    return next((one for one in found if one["head"]["ref"] == branch), None)
