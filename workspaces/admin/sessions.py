"""Conversations with the agent."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from workspaces.admin.base import RowAdmin, actor
from workspaces.agent import sessions
from workspaces.errors import Conflict
from workspaces.models import AllowRule, Message, Question, Scrollback, Session, Turn


@admin.register(Session)
class SessionAdmin(RowAdmin):
    list_display = ["task", "status", "started_by", "cost", "active_at"]
    list_filter = ["status", "workflow", "task__project", "active_at"]
    search_fields = ["task__title", "started_by__username", "error"]
    actions = ["stop", "archive"]

    @admin.action(description="Stop selected sessions")
    def stop(self, request: HttpRequest, rows: QuerySet[Session]) -> None:
        def stop(session: Session) -> None:
            if not session.is_busy:
                raise Conflict("It is neither running nor queued.")
            sessions.stop(session, by=actor(request))

        self.apply(request, rows, stop, "Asked to stop")

    @admin.action(description="Archive selected sessions")
    def archive(self, request: HttpRequest, rows: QuerySet[Session]) -> None:
        self.apply(request, rows, lambda one: sessions.archive(one, by=actor(request)), "Archived")


@admin.register(Turn)
class TurnAdmin(RowAdmin):
    list_display = ["session", "started_at", "ended_at", "cost", "error"]
    list_filter = [("ended_at", admin.EmptyFieldListFilter), "stop_requested", "started_at"]
    search_fields = ["session__task__title", "error"]


@admin.register(Message)
class MessageAdmin(RowAdmin):
    list_display = ["session", "author", "created_at"]
    list_filter = ["role", "session__task__project", "created_at"]
    search_fields = ["text", "author__username", "session__task__title"]
    heavy = ["details"]


@admin.register(Question)
class QuestionAdmin(RowAdmin):
    list_display = ["session", "asked_of", "answered_by", "answered_at"]
    list_filter = [("answered_at", admin.EmptyFieldListFilter), "session__task__project"]
    search_fields = ["message__text", "session__task__title"]


@admin.register(AllowRule)
class AllowRuleAdmin(RowAdmin):
    list_display = ["project", "session", "created_by"]
    list_filter = ["project", ("session", admin.EmptyFieldListFilter)]
    search_fields = ["rule"]


@admin.register(Scrollback)
class ScrollbackAdmin(RowAdmin):
    list_display = ["session"]
    list_filter = ["session__task__project"]
    search_fields = ["session__task__title"]
    heavy = ["data"]
