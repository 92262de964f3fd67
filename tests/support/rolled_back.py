"""A lived-in installation to throw odd requests at. Each is undone, and none can reach out."""

from contextlib import contextmanager

from django.db import transaction

from planning.models import Comment, Conversation, Thread
from tests.support import github as fake_github
from tests.support.world import World
from tickets.models import LineComment, Ticket
from workspaces.models import AccessLink, AllowRule


@contextmanager
def undone():
    """Nothing is committed, so no job is sent."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Target(World):
    def __init__(self, admin, repository, github, settings, monkeypatch):
        super().__init__(admin, repository)
        settings.GITHUB_API_URL = github.url
        monkeypatch.setenv("GITHUB_TOKEN", fake_github.TOKEN)
        self.project.tracker, self.project.github_repository = "github", "octo/demo"
        self.project.save()
        thread = Thread.objects.get()
        own = Comment.objects.create(thread=thread, author=admin, body="Mine", suggestion="Two.")
        self.reviewed.update(owner=admin)
        Conversation.objects.create(plan=self.reviewed, key="k")
        self.ids = {
            "project": self.project.pk,
            "thread": thread.pk,
            "own": own.pk,
            "remark": LineComment.objects.get().pk,
            "ticket": Ticket.objects.last().pk,
            "user": self.aiko.pk,
            "link": AccessLink.objects.get().pk,
            "rule": AllowRule.objects.get().pk,
            "token": admin.api_tokens.first().pk,
        }
        # Whatever names a place that banto would clone, call, read or write.
        self.places = {
            "repository": str(repository),
            "githubRepository": "octo/demo",
            "trackerTarget": "octo/demo",
            "planFolder": "planning",
            "planFile": "new",
            "path": "app.py",
            "filesToCopy": ".env",
        }

    def ids_for(self, path):
        """The rows with which this route gets furthest."""
        plan = self.published if "tickets" in path else self.reviewed
        is_work = any(word in path for word in ("pull-", "update-", "push", "permission"))
        is_work |= "changes" in path and "plan" not in path
        session = self.working if is_work else self.failed if "retry" in path else self.asking
        task = session.task_id if is_work else plan.task_id
        return self.ids | {"plan": plan.pk, "task": task, "session": session.pk}

    def pinned(self, name, value):
        """`name` is a field of the API or of a form."""
        places = {key.lower(): place for key, place in self.places.items()}
        place = places.get(name.replace("_", "").lower())
        if place and isinstance(value, list):
            return [self.pinned(name, item) for item in value]
        return place if place and isinstance(value, str) else value
