"""One task's conversation, as the server has it. Its calls block."""

from banto.client.connection import Json, Server
from banto.client.errors import Code, Failure


class Conversation:
    def __init__(self, server: Server, task: Json, workflow: str | None) -> None:
        self.server, self.task = server, task
        sessions = server.every(f"/tasks/{task['id']}/sessions")
        found = next((one for one in sessions if one["status"] != "archived"), None)
        self.session = found if found and workflow in (None, found["workflow"]) else None
        self.workflow = self.session["workflow"] if self.session else workflow or "plan"
        self.replaces = found["workflow"] if found and not self.session else ""
        if self.workflow == "terminal":
            problem = f"{task['key']} has a Terminal session, which is at {task['url']}"
            raise Failure(problem, Code.CONFLICT)

    @property
    def status(self) -> str:
        return str(self.session["status"]) if self.session else "new"

    @property
    def is_busy(self) -> bool:
        return self.status in ("queued", "running")

    def fetch(self, after: int) -> tuple[Json | None, list[Json]]:
        """The session first: if it is at rest, the messages after it are whole."""
        if self.session is None:
            return None, []
        url = f"/sessions/{self.session['id']}"
        session, messages = self.server.get(url), self.server.every(f"{url}/messages", after=after)
        if (
            session["status"] != "running"
            and (again := self.server.get(url))["status"] == "running"
        ):
            return again, messages
        return session, messages

    def send(self, text: str) -> None:
        if self.session is None:
            body = {"workflow": self.workflow, "prompt": text}
            self.session = self.server.post(f"/tasks/{self.task['id']}/sessions", body)
        elif text:
            self.act("messages", {"text": text})

    def act(self, action: str, body: Json | None = None) -> None:
        if self.session:
            self.server.post(f"/sessions/{self.session['id']}/{action}", body)

    def plan(self) -> Json | None:
        if self.session:
            return self.server.maybe(f"/sessions/{self.session['id']}/plan")
        return self.server.maybe(f"/tasks/{self.task['id']}/plan")
