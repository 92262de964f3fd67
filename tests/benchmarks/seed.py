"""Rows in bulk. These run inside the installation, through `Installation.seed`."""

from django.conf import settings
from django.test import Client
from django.utils import timezone

from planning.models import Plan, Revision
from tests.benchmarks import samples
from workspaces.agent import turns
from workspaces.models import ApiToken, Message, Project, Session, Task, Turn, User

MESSAGES_A_TURN = 20
REVISIONS_A_TURN = 5


def admin():
    user = User.objects.create_superuser("mei")
    return {"token": ApiToken.issue(user, name="benchmark"), "cookies": _signed_in(user)}


def developers(project_id, count):
    """The cookies of each."""
    people = [User.objects.create_user(f"viewer{number}") for number in range(count)]
    for person in people:
        person.memberships.create(project_id=project_id, role="developer")
    return [_signed_in(person) for person in people]


def tasks(project_id, count):
    """Spread over all columns, each with a label, and some assigned."""
    user = User.objects.get(username="mei")
    project = Project.objects.get(pk=project_id)
    labels = [project.labels.create(name=name) for name in ("payments", "tax", "bug")]
    first = project.last_task_number + 1
    made = Task.objects.bulk_create(
        Task(
            project=project,
            number=number,
            title=samples.title(number),
            description="One declined charge cancels a subscription today.",
            status=samples.STATUSES[number % len(samples.STATUSES)],
            position=number << 20,
            assignee=user if number % 5 == 0 else None,
            created_by=user,
        )
        for number in range(first, first + count)
    )
    for offset, label in enumerate(labels):
        label.tasks.add(*made[offset :: len(labels)])
    Project.objects.filter(pk=project_id).update(last_task_number=made[-1].number)


def idle_sessions(project_id, count):
    tasks(project_id, count)
    for task in Task.objects.filter(project=project_id, sessions=None):
        _session(task.pk, turn_count=1)


def messages(task_id, count):
    _session(task_id, turn_count=count // MESSAGES_A_TURN)


def revisions(task_id, count):
    """As if the agent had revised the plan until it had this many."""
    plan = Plan.objects.get(task=task_id)
    session = _session(task_id, turn_count=count // REVISIONS_A_TURN)
    session.plans.add(plan)
    rounds = list(session.turns.all())
    made = Revision.objects.bulk_create(
        Revision(
            plan=plan,
            number=number,
            content=plan.head.content.replace("hourly", f"every {number} minutes", 1),
            source=Revision.Source.AGENT,
            turn=rounds[(number - 1) // REVISIONS_A_TURN],
        )
        for number in range(2, count + 1)
    )
    plan.update(latest=made[-1], content_number=count)


def hook_token(session_id):
    """A new token for the guard, in place of that of the running turn."""
    return turns.mint_token(Turn.objects.get(session=session_id, ended_at=None))


def _signed_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return {settings.SESSION_COOKIE_NAME: client.session.session_key}


def _session(task_id, *, turn_count):
    user, now = User.objects.get(username="mei"), timezone.now()
    session = Session.objects.create(
        task_id=task_id, workflow="plan", status=Session.Status.IDLE, started_by=user
    )
    call = {"label": "Read", "icon": "eye", "target": "app.py", "state": "done", "output": "hello"}
    exchange = [
        {"role": "user", "text": "Plan the retries.", "author": user, "delivered_at": now},
        *[{"role": "tool", "text": "Read app.py", "details": call}] * (MESSAGES_A_TURN - 2),
        {"role": "assistant", "text": "I have read `app.py`, and **revised** the plan."},
    ]
    rounds = Turn.objects.bulk_create(
        Turn(session=session, ended_at=now) for _ in range(turn_count)
    )
    Message.objects.bulk_create(
        Message(session=session, turn=turn, **fields) for turn in rounds for fields in exchange
    )
    return session
