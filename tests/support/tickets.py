"""A plan's tickets, as a script that uses the API sees them."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from tests.support import jobs
from tickets import sync
from tickets.delivery import following
from tickets.models import Issue, Publication, PullRequest, Watch
from tickets.publishing import job

HOUR = timedelta(hours=1)


def let_time_pass():
    """Until every wait is over, and then what is due is done."""
    Publication.objects.update(resume_at=F("resume_at") - HOUR)
    Issue.objects.update(sent_at=F("sent_at") - HOUR)
    Watch.objects.update(due_at=timezone.now())
    PullRequest.objects.update(due_at=timezone.now())
    following.start_due()
    job.resend_lost_jobs()
    sync.start_due()
    jobs.run()


class Tickets:
    def __init__(self, api, task_id):
        self.api, self.task_url = api, f"/tasks/{task_id}"
        self.url = f"{self.task_url}/tickets"

    def __getitem__(self, key):
        """A ticket by its place, or a field of the preview by its name."""
        preview = self.api.get(self.url)
        return preview["items"][key] if isinstance(key, int) else preview[key]

    def each(self, field):
        return [ticket[field] for ticket in self["items"]]

    def cards(self, field):
        return [self.api.get(f"/tasks/{card}")[field] for card in self.each("taskId") if card]

    def post(self, action, body=None, **options):
        return self.api.post(f"{self.url}/{action}", body, **options)

    def change(self, index, *, expect=None, **fields):
        return self.api.patch(f"{self.url}/{self[index]['id']}", fields, expect=expect)

    def without_parent(self):
        self.api.patch(f"{self.url}/{self['parent']['id']}", {"included": False})
        return self

    def publish(self, **body):
        self.post("publish", body, expect=202)
        jobs.run()
        return self.each("state")

    def finalize(self, content):
        revision = self.api.put(f"{self.task_url}/plan", {"content": content})["revision"]
        self.api.post(f"{self.task_url}/plan/finalize", {"revision": revision})
        return self

    @property
    def content(self):
        return self.api.get(f"{self.task_url}/plan")["content"]

    def amend(self, *pairs):
        content = self.content
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in content
            content = content.replace(old, new)
        return self.finalize(content)
