import json
from datetime import datetime
from pathlib import Path

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from workspaces.agent import rules
from workspaces.models.base import SharedRow
from workspaces.models.people import User
from workspaces.models.projects import Project
from workspaces.models.tasks import Task


class Session(SharedRow):
    """One conversation with the agent, under one workflow."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        IDLE = "idle"
        WAITING = "waiting"
        FAILED = "failed"
        ARCHIVED = "archived"

    BUSY = (Status.QUEUED, Status.RUNNING)

    task = models.ForeignKey(Task, models.CASCADE, related_name="sessions")
    workflow = models.CharField(max_length=50)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED, db_index=True)
    error = models.TextField(blank=True)
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    plan_file_path = models.CharField(
        max_length=2000, blank=True, help_text="Relative when it is inside the worktree."
    )
    directory = models.CharField(max_length=2000, blank=True, help_text="On the task's node.")
    runs_commands = models.BooleanField(default=False)
    is_terminal = models.BooleanField(default=False)
    briefing = models.TextField(blank=True, help_text="What its starter was shown, and so sent.")
    conversation_id = models.CharField(max_length=64, blank=True, help_text="Claude Code's own.")
    permission_mode = models.CharField(
        max_length=30, default="plan", help_text="A terminal's last."
    )
    conversation_cost = models.FloatField(default=0, help_text="The CLI's last running total.")
    cost = models.FloatField(default=0, help_text="US dollars, as the CLI estimates them.")
    created_at = models.DateTimeField(auto_now_add=True)
    active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["task"], condition=~Q(status="archived"), name="one_open_session"
            )
        ]

    def __str__(self) -> str:
        return f"{self.workflow} session {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.pk])

    @property
    def folder(self) -> Path:
        return Path(self.directory)

    @property
    def is_busy(self) -> bool:
        return self.status in self.BUSY

    @property
    def is_resting(self) -> bool:
        return self.status in (self.Status.IDLE, self.Status.ARCHIVED)

    @property
    def is_archived(self) -> bool:
        return self.status == self.Status.ARCHIVED

    @property
    def pending(self) -> "Question | None":
        if self.status != self.Status.WAITING:
            return None
        return self.questions.filter(answered_at=None).first()

    @property
    def driver(self) -> User:
        """Who last gave the agent something to do, and so is waiting for it."""
        sent = self.messages.filter(role=Message.Role.USER, turn__isnull=False)
        last = sent.select_related("author").defer("text").last()
        return last.author if last and last.author else self.started_by

    @property
    def undelivered(self) -> "models.QuerySet[Message]":
        return self.messages.filter(role=Message.Role.USER, delivered_at=None)

    @property
    def undelivered_answer(self) -> "Question | None":
        return self.questions.filter(
            answered_at__isnull=False, delivered_at=None, is_held=False
        ).last()

    @property
    def resumes_with_an_answer(self) -> bool:
        """Then the next turn takes no prompt: the CLI asks again, and the guard answers."""
        answer = self.undelivered_answer
        return bool(answer and answer.tool_use_id)


class Turn(SharedRow):
    """One run of the CLI: a prompt or an answer goes in, and a receipt comes out."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="turns")
    token_digest = models.CharField(max_length=64, blank=True, db_index=True, editable=False)
    hooks_loaded = models.BooleanField(default=False)
    stop_requested = models.BooleanField(default=False)
    activity = models.CharField(max_length=300, blank=True)
    error = models.TextField(blank=True)
    cost = models.FloatField(default=0)
    started_at = models.DateTimeField(auto_now_add=True, db_index=True)
    prompted_at = models.DateTimeField(null=True, blank=True, help_text="Null for an answer.")
    resting_since = models.DateTimeField(null=True, blank=True, help_text="At a terminal's prompt.")
    ended_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    @property
    def last_told_at(self) -> datetime | None:
        """When the last prompt was written that reached the agent before this turn."""
        if self.session.is_terminal:  # One turn has many prompts.
            return (
                self.session.turns.exclude(prompted_at=None)
                .values_list("prompted_at", flat=True)
                .last()
            )
        earlier = self.session.turns.filter(pk__lt=self.pk, messages__delivered_at__isnull=False)
        return earlier.values_list("prompted_at", flat=True).last()

    @property
    def seconds(self) -> int:
        return round(((self.ended_at or timezone.now()) - self.started_at).total_seconds())


class Message(SharedRow):
    """One entry in the chat. A person's message has no turn while it waits in the queue."""

    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"
        TOOL = "tool"
        QUESTION = "question"
        SETUP = "setup"
        RECEIPT = "receipt"
        NOTICE = "notice"

    session = models.ForeignKey(Session, models.CASCADE, related_name="messages")
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, blank=True, related_name="messages")
    role = models.CharField(max_length=20, choices=Role)
    author = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    text = models.TextField(blank=True)
    details = models.JSONField(default=dict, blank=True)
    is_urgent = models.BooleanField(default=False, help_text="A terminal is restarted to take it.")
    approves = models.PositiveIntegerField(
        null=True,
        blank=True,
        help_text="The revision of the plan that it lets a terminal start on.",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    delivered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["session", "turn"], name="messages_by_turn"),
            models.Index(fields=["session", "role", "delivered_at"], name="messages_by_role"),
        ]

    def __str__(self) -> str:
        return f"{self.role}: {self.text[:60]}"


class Question(models.Model):
    """A tool call that waits for a person: a question, or a request for permission."""

    ASKING, LEAVING_PLAN_MODE = "AskUserQuestion", "ExitPlanMode"

    session = models.ForeignKey(Session, models.CASCADE, related_name="questions")
    message = models.OneToOneField(Message, models.CASCADE, related_name="question")
    tool_use_id = models.CharField(
        max_length=200, blank=True, help_text="Blank once the CLI has closed the call unanswered."
    )
    tool = models.CharField(max_length=200, default=ASKING)
    input = models.JSONField()
    is_held = models.BooleanField(default=False, help_text="Whether a process waits with it.")
    asked_of = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Whom it waits on. Anyone on the project may still answer.",
    )
    answers = models.JSONField(default=dict, blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    answered_at = models.DateTimeField(null=True, blank=True)
    delivered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        if self.kind == "question":
            return " ".join(self.asked)
        return "Start on the plan" if self.kind == "plan" else f"{self.tool} {self.target}".strip()

    @property
    def kind(self) -> str:
        return {self.ASKING: "question", self.LEAVING_PLAN_MODE: "plan"}.get(
            self.tool, "permission"
        )

    @property
    def asked(self) -> list[str]:
        return (
            [item["question"] for item in self.input["questions"]]
            if self.kind == "question"
            else []
        )

    @property
    def target(self) -> str:
        names = ("command", "file_path", "notebook_path", "url", "query", "path", "pattern")
        return next(
            (self.input[name] for name in names if isinstance(self.input.get(name), str)), ""
        )

    @property
    def other_input(self) -> str:
        """All that `target` leaves out, since it is being allowed too."""
        rest = {name: value for name, value in self.input.items() if value != self.target}
        if self.tool == "Bash":
            rest.pop("description", None)
        return json.dumps(rest, indent=2, ensure_ascii=False) if rest else ""

    @property
    def rule(self) -> str:
        return rules.suggest(self.tool, self.input)

    @property
    def is_allowed(self) -> bool:
        return self.answers.get("allow") is True

    @property
    def exchange(self) -> list[tuple[str, str]]:
        return [(asked, self.answers.get(asked, "")) for asked in self.asked]


class AllowRule(models.Model):
    """Calls that need no permission: in one session or, without one, in the whole project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="allow_rules")
    session = models.ForeignKey(Session, models.CASCADE, null=True, blank=True, related_name="+")
    rule = models.TextField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.rule[:80]


class Scrollback(models.Model):
    """The end of a terminal's output, for when no process is there to replay it."""

    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Scrollback {self.pk}"

    @classmethod
    def of(cls, session_id: int) -> bytes:
        return bytes(
            cls.objects.filter(session=session_id).values_list("data", flat=True).first() or b""
        )
