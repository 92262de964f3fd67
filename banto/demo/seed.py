"""The demo's repository, people and board, made through the functions that pages call."""

import shutil
from pathlib import Path

from django.db import transaction

from banto.demo import script
from planning import imports
from planning.models import Plan
from planning.review import signoff, threads, verdicts
from planning.text.anchors import Span
from tickets import proposals
from tickets.publishing import confirming
from workspaces import projects, tasks
from workspaces.agent import sessions
from workspaces.git.wrapper import git
from workspaces.models import Project, Role, User

VISITOR = "guest"
CARDS = [
    ("Let customers download past invoices", "backlog", "", ["feature"]),
    ("Round tax per line, not per invoice", "backlog", "tomas", ["bug"]),
    ("Accept bank transfers", "backlog", "", ["feature"]),
    ("Show the amount in the cancellation e-mail", "ready", VISITOR, ["bug"]),
    ("Move the gateway's key out of the code", "doing", "tomas", ["security"]),
    ("Send a receipt for each payment", "done", "aiko", ["feature"]),
]


def fill(repository: Path) -> None:
    """Does nothing the second time. The agents that it starts run once the server does."""
    if User.objects.exists():
        return
    shutil.rmtree(repository, ignore_errors=True)
    shutil.copytree(
        script.FOLDER / "repository", repository, ignore=shutil.ignore_patterns("__pycache__")
    )
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Charge invoices"]):
        git(repository, *command)
    you = User.objects.create_superuser(VISITOR, may_run_commands=True)
    project = projects.create_project(by=you, name="Billing service", repository=str(repository))
    with transaction.atomic():
        aiko, tomas = (_member(project, name) for name in ("aiko", "tomas"))
        for title, status, assignee, labels in CARDS:
            tasks.create_task(
                project, by=tomas, title=title, status=status, assignee=assignee, labels=labels
            )
    _revised(project, you, aiko)
    _published(project, tomas)
    _in_review(project, tomas)
    asking = tasks.create_task(
        project, by=you, title="Let customers pause a subscription", labels=["feature"]
    )
    sessions.start(
        asking,
        by=you,
        workflow="plan",
        prompt="Customers should be able to pause for up to three months.",
    )


def _member(project: Project, name: str) -> User:
    user = User.objects.create_user(name)
    project.memberships.create(user=user, role=Role.DEVELOPER)
    return user


def _with_plan(project: Project, owner: User, content: str) -> Plan:
    title = content.partition("\n")[0].removeprefix("# ")
    task = tasks.create_task(
        project, by=owner, title=title, assignee=owner.username, labels=["feature"]
    )
    return imports.from_text(task, by=owner, content=content)


def _revised(project: Project, you: User, aiko: User) -> None:
    content = (script.FOLDER / "retries.md").read_text(encoding="utf-8")
    plan = _with_plan(project, you, content)
    line = content.split("\n").index("and never charge twice.") + 1
    threads.start(
        plan,
        by=aiko,
        span=Span(line, line),
        body="A card that is reported stolen is never tried again.",
    )
    verdicts.submit(plan, by=aiko, verdict="request_changes", revision=1)
    sessions.start(
        plan.task,
        by=you,
        workflow="plan",
        prompt="Aiko has reviewed this. Please go through her comments.",
    )


def _in_review(project: Project, tomas: User) -> None:
    goal = "Charge only for the days that are left when a customer changes plan."
    plan = _with_plan(project, tomas, script.draft("Prorate plan changes", goal, "Behind a flag"))
    signoff.request_reviews(plan, by=tomas, usernames=[VISITOR, "aiko"])


def _published(project: Project, tomas: User) -> None:
    goal = "Let support refund part of an invoice, and tell the customer."
    plan = _with_plan(project, tomas, script.draft("Partial refunds", goal, "Behind a flag"))
    verdicts.finalize(plan, by=tomas, revision=1)
    proposals.from_outline(plan, by=tomas)
    confirming.confirm(plan, by=tomas, version=None)
