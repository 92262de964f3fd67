"""A lived-in project, with something in every place that a page can show."""

from datetime import timedelta

from django.utils import timezone

from planning import imports, plans
from planning.review import signoff, threads, verdicts
from planning.text.anchors import Span
from tests.support import turns
from tests.support.server import PASSWORD
from tests.support.waiting import until
from tickets import editing, proposals
from tickets.delivery import comments
from tickets.publishing import confirming, job
from workspaces import accounts, commands, links, projects, tasks, tending
from workspaces.agent import questions
from workspaces.agent import turns as agent_turns
from workspaces.models import Question, Session, Turn, User

TITLES = {
    "backlog": ["Let customers pay by bank transfer", "請求書の再送", "Remove the coupon table"],
    "doing": ["Deduplicate usage events"],
    "done": ["Validate VAT numbers at checkout", "Import regional tax tables"],
}


class World:
    """`say` is given every piece of text that a person or an agent could have written."""

    def __init__(self, admin, repository, say=str):
        self.admin, self.say = admin, say
        self.project = projects.create_project(
            by=admin, name=say("Billing service"), repository=str(repository)
        )
        projects.update_project(
            self.project, by=admin, model=say("sonnet"), plan_instructions=say("Plan a rollback.")
        )
        self.tomas, self.aiko = self.person("tomas", "developer"), self.person("aiko", "reviewer")
        links.invite(self.project, by=admin, role="reviewer", note=say("Ravi"))
        accounts.issue_token(admin, say("Laptop"))
        accounts.update_profile(admin, full_name=say("Mei"))
        commands.update(self.project, by=admin, setup_script=say("npm ci"), variables={"A": "b"})
        commands.add_rule(self.project, by=admin, rule=f"Bash({say('npm test')})")
        self.fill()
        self.working, self.terminal = self.work(), self.session("Try it", workflow="terminal")

    def fill(self):
        """Each call adds one more of everything."""
        for status, titles in TITLES.items():
            for title in titles:
                self.task(title, status=status)
        tasks.set_deleted(self.task("An old idea"), by=self.admin, deleted=True)
        self.asking = self.session("Retry failed card payments", ask=True)
        self.running = self.session("Credit notes for partial refunds", end=False)
        self.failed = self.session("Show prices in yen", error=self.say("The model is away."))
        self.reviewed = self.plan_in_review()
        self.published = self.published_plan()

    def person(self, name, role):
        user = User.objects.create_user(name, password=PASSWORD)
        self.project.memberships.create(user=user, role=role)
        return user

    def task(self, title, **fields):
        return tasks.create_task(
            self.project,
            by=self.tomas,
            title=self.say(title),
            description=self.say("One declined charge cancels a **subscription** today."),
            labels=[self.say("payments")],
            assignee="mei" if len(title) % 5 == 0 else "tomas" if len(title) % 2 else "",
            **fields,
        )

    def session(self, title, *, ask=False, end=True, error="", workflow="plan"):
        """Rows as a run would leave them, without its seconds."""
        say, task = self.say, self.task(title, status="planning")
        tending.need_workspace(task)
        session = Session.objects.create(
            task=task,
            workflow=workflow,
            runs_commands=workflow != "plan",
            is_terminal=workflow == "terminal",
            status="running",
            started_by=self.admin,
            cost=0.38,
        )
        turn = Turn.objects.create(session=session, activity="Working", cost=task.number * 0.7)
        started_at = timezone.now() - timedelta(days=task.number % 5 * 3)
        Turn.objects.filter(pk=turn.pk).update(started_at=started_at)

        def add(role, text, **fields):
            return session.messages.create(turn=turn, role=role, text=say(text), **fields)

        add("user", "Plan the retries.", author=self.admin, delivered_at=timezone.now())
        call = {"label": "Read", "icon": "eye", "target": say("app.py"), "output": say("hello")}
        add("tool", "Read app.py", details={**call, "state": "done"})
        add("assistant", "I have read the code.")
        if ask:
            asked = turns.question(say(turns.QUESTION), options=[say("Pause"), say("Cancel")])
            message = add("question", turns.QUESTION)
            fields = {"input": {"questions": [asked]}, "asked_of": self.admin}
            Question.objects.create(session=session, message=message, **fields)
        if end:
            agent_turns.release(turn, error=error)
        return session

    def work(self):
        """A Feature session that asks for permission, with changes and a pull request."""
        say, session = self.say, self.session("Store tax rates", workflow="feature", end=False)
        task, turn = session.task, session.turns.get()
        tending.bring_up_to_date(task.workspace)
        (task.workspace.folder / "app.py").write_text(
            f"def greet():\n    return {say('hello')!r}\n"
        )
        (task.workspace.folder / say("notes.txt")).write_text("A note.\n")
        comments.add(task, by=self.admin, path="app.py", start_line=1, end_line=2, body=say("Why?"))
        feedback = [{"key": "k", "title": say("The check failed"), "text": say("E501")}]
        state = {
            "checks": "failing",
            "feedback": feedback,
            "due_at": timezone.now() + timedelta(days=1),
        }
        task.pull_requests.create(repository="octo/demo", number=7, url="/", **state)
        session.messages.create(
            turn=turn, role="setup", details={"state": "done", "output": say("ok")}
        )
        questions.ask(
            turn, "Bash", {"command": say("npm test"), "description": say("Run the tests")}
        )
        agent_turns.release(turn)
        return session

    def plan(self, title):
        content = turns.PLAN.replace("Card payment retries", self.say(title))
        content = content.replace("Schedule retries", self.say("Schedule retries"))
        return imports.from_text(self.task(title), by=self.tomas, content=content)

    def plan_in_review(self):
        plan, say = self.plan("Prorate mid-cycle plan changes"), self.say
        signoff.request_reviews(plan, by=self.tomas, usernames=["mei", "aiko"])
        remark = {"body": say("@mei is seven days enough?"), "suggestion": say("Ten days.")}
        thread = threads.start(plan, by=self.aiko, span=Span(5, 5), **remark)
        verdicts.submit(
            plan, by=self.aiko, verdict="request_changes", revision=1, body=say("Close.")
        )
        threads.reply(thread, by=self.tomas, body=say("Finance asked for it."))
        return plan

    def published_plan(self):
        plan = self.plan("Tax on invoice lines")
        verdicts.finalize(plan, by=self.tomas, revision=1)
        proposals.from_outline(plan, by=self.tomas)
        fields = {"labels": [self.say("tax")], "milestone": self.say("April")}
        editing.change(plan.tickets.last(), by=self.tomas, **fields)
        confirming.confirm(plan, by=self.tomas)
        job.publish(plan.publications.get().pk)
        until(lambda: not plan.publications.filter(finished_at=None).exists())
        tasks.update_task(plan.task.children.first(), by=self.tomas, status="done")
        self.started = plan.task.children.last()
        tasks.update_task(self.started, by=self.tomas, status="doing")
        editing.add(plan, by=self.tomas, title=self.say("Tell support"), assignees=["octo"])
        plan.refresh_from_db()
        plans.edit(
            plan, by=self.tomas, content=plan.head.content.replace("an hourly", self.say("a daily"))
        )
        verdicts.finalize(plan, by=self.tomas, revision=plan.head.number)
        return plan

    @property
    def pages(self):
        """Every page that an admin can open, by a name for its screenshot."""
        board, task = f"/projects/{self.project.pk}", f"/tasks/{self.reviewed.task_id}"
        plan, asking = f"/plans/{self.reviewed.pk}", f"/tasks/{self.asking.task_id}"
        return {
            "dashboard": "/",
            "inbox": "/inbox/",
            "search": "/search/?q=charge",
            "account": "/account/",
            "manual": "/manual/",
            "routes": "/manual/routes/",
            "credential": "/credential/",
            "project-new": "/projects/new/",
            "board": f"{board}/",
            "settings": f"{board}/settings/",
            "members": f"{board}/members/",
            "deleted": f"{board}/deleted/",
            "task-new": f"{board}/tasks/new/",
            "task-edit": f"{task}/edit/",
            "activity": f"{task}/activity/",
            "start": f"{task}/start/",
            "import": f"{task}/plan/import/",
            "plan": f"{task}/plan/",
            "plan-source": f"{task}/plan/?view=source",
            "revision": f"{plan}/revisions/1/",
            "reviewers": f"{plan}/reviewers/",
            "send": f"{plan}/send/",
            "question": f"{asking}/plan/",
            "failure": f"/tasks/{self.failed.task_id}/plan/",
            "guard": f"/sessions/{self.asking.pk}/guard/",
            "commands": f"{board}/commands/",
            "permission": f"/sessions/{self.working.pk}/work/",
            "changes": f"/tasks/{self.working.task_id}/changes/",
            "terminal": f"/sessions/{self.terminal.pk}/work/",
            "amended": f"/tasks/{self.started.pk}/start/",
            "issues": f"{board}/issues/",
            "tickets": f"/tasks/{self.published.task_id}/tickets/",
        }
