"""A session, as a script that uses the API sees it."""

from pathlib import Path

from tests.support import jobs
from tests.support.waiting import until


class Chat:
    def __init__(self, api, task_id, prompt="Plan the retries.", **fields):
        body = {"workflow": "plan", "prompt": prompt, **fields}
        self.api, self.task_id = api, task_id
        self.id = api.post(f"/tasks/{task_id}/sessions", body)["id"]

    @classmethod
    def run(cls, *args, **kwargs):
        """Start a session in this process, and run its first turn."""
        chat = cls(*args, **kwargs)
        jobs.run()
        return chat

    def __getitem__(self, key):
        return self.api.get(f"/sessions/{self.id}")[key]

    @property
    def worktree(self):
        return Path(self.api.get(f"/tasks/{self.task_id}")["worktreePath"])

    @property
    def plan_file(self):
        return self.worktree / self["planFilePath"]

    def messages(self, role=None):
        items = self.api.get(f"/sessions/{self.id}/messages")["items"]
        return [item for item in items if role in (None, item["role"])]

    def texts(self, role):
        return [message["text"] for message in self.messages(role)]

    def tool_states(self):
        return [(row["details"]["tool"], row["details"]["state"]) for row in self.messages("tool")]

    def post(self, action, body=None, **options):
        return self.api.post(f"/sessions/{self.id}/{action}", body, **options)

    def send(self, text):
        return self.post("messages", {"text": text})

    def say(self, text):
        self.send(text)
        jobs.run()

    def wait_for(self, status):
        until(lambda: self["status"] in (status, "failed"))
        assert self["status"] == status, self["error"]
