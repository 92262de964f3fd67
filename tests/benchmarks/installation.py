"""A real `banto serve` with an admin who is signed in, and a project."""

import json

from tests.support import repos
from tests.support.api import RemoteApi
from tests.support.sandbox import ROOT
from tests.support.server import Server


class Installation(Server):
    def open(self):
        self.start()
        signed_in = self.seed("admin")
        self.api, self.cookies = RemoteApi(self, signed_in["token"]), signed_in["cookies"]
        fields = {"name": "Billing service", "repository": str(repos.make(self.folder / "billing"))}
        self.project = self.api.post("/projects", fields)
        return self

    def seed(self, function, *arguments):
        """Call a function of seed.py on this installation's database."""
        code = (
            "import json; from tests.benchmarks import seed; "
            f"print(json.dumps(seed.{function}(*{arguments!r})))"
        )
        done = self.command("shell", "-c", code, PYTHONPATH=str(ROOT))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    def new_task(self, plan=None):
        task = self.api.post("/tasks", {"projectId": self.project["id"], "title": "Retry payments"})
        if plan:
            self.api.put(f"/tasks/{task['id']}/plan", {"content": plan})
        return task
