from datetime import datetime
from pathlib import Path

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from workspaces.models.base import SharedRow
from workspaces.models.people import User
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
    conversation_id = models.CharField(max_length=64, blank=True, help_text="Claude Code's own.")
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
        return self.questions.filter(answered_at=None).last()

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
        return self.questions.filter(answered_at__isnull=False, delivered_at=None).last()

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
    ended_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    @property
    def last_told_at(self) -> datetime | None:
        """When the last prompt was written that reached the agent before this turn."""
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
        RECEIPT = "receipt"
        NOTICE = "notice"

    session = models.ForeignKey(Session, models.CASCADE, related_name="messages")
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, blank=True, related_name="messages")
    role = models.CharField(max_length=20, choices=Role)
    author = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    text = models.TextField(blank=True)
    details = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    delivered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.role}: {self.text[:60]}"


class Question(models.Model):
    """A tool call that waits for a person. No process waits with it."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="questions")
    message = models.OneToOneField(Message, models.CASCADE, related_name="question")
    tool_use_id = models.CharField(
        max_length=200, blank=True, help_text="Blank once the CLI has closed the call unanswered."
    )
    input = models.JSONField()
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
        return " ".join(self.asked)

    @property
    def asked(self) -> list[str]:
        return [item["question"] for item in self.input["questions"]]

    @property
    def exchange(self) -> list[tuple[str, str]]:
        return [(asked, self.answers.get(asked, "")) for asked in self.asked]
