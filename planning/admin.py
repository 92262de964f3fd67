"""Plans and their reviews in the admin panel. All are view-only."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from planning.models import (
    Comment,
    Conversation,
    Draft,
    Feedback,
    GuardDecision,
    Plan,
    PlanCommit,
    Proof,
    Reading,
    Review,
    ReviewRequest,
    Revision,
    Thread,
)
from workspaces.admin.base import PrivateRowAdmin, RowAdmin


@admin.register(Plan)
class PlanAdmin(RowAdmin):
    list_display = ["task", "status", "latest", "owner", "is_current"]
    list_filter = ["status", "is_current", "task__project"]
    search_fields = ["title", "path", "task__title", "owner__username"]
    heavy = ["named_files", "file_facts"]


@admin.register(Revision)
class RevisionAdmin(RowAdmin):
    list_display = ["plan", "source", "author", "created_at"]
    list_filter = ["source", "plan__task__project", "created_at"]
    search_fields = ["plan__title", "note", "author__username", "content"]
    heavy = ["content"]


@admin.register(PlanCommit)
class PlanCommitAdmin(RowAdmin):
    list_display = ["plan", "revision", "author", "error", "created_at"]
    list_filter = [("sha", admin.EmptyFieldListFilter), "plan__task__project", "created_at"]
    search_fields = ["sha", "message", "plan__title"]


@admin.register(GuardDecision)
class GuardDecisionAdmin(RowAdmin):
    list_display = ["turn", "input", "reason", "created_at"]
    list_filter = ["outcome", "in_subagent", "by_cli", "turn__session__task__project", "created_at"]
    search_fields = ["tool", "input", "reason", "turn__session__task__title"]


@admin.register(Review)
class ReviewAdmin(RowAdmin):
    list_display = ["plan", "revision", "body", "created_at"]
    list_filter = ["verdict", "is_held", "plan__task__project", "created_at"]
    search_fields = ["body", "author__username", "plan__title"]
    named_by = ["author"]


@admin.register(ReviewRequest)
class ReviewRequestAdmin(RowAdmin):
    list_display = ["requested_by", "requested_at"]
    list_filter = ["plan__task__project", "requested_at"]
    search_fields = ["reviewer__username", "plan__title"]
    named_by = ["reviewer", "plan"]


@admin.register(Feedback)
class FeedbackAdmin(RowAdmin):
    list_display = ["plan", "sent_by", "created_at"]
    list_filter = ["plan__task__project", "created_at"]
    search_fields = ["plan__title", "sent_by__username"]


@admin.register(Thread)
class ThreadAdmin(RowAdmin):
    list_display = ["plan", "author", "is_outdated", "resolved_by"]
    list_filter = ["is_outdated", ("resolved_by", admin.EmptyFieldListFilter)]
    search_fields = ["quote", "author__username", "plan__title"]
    heavy = ["quote", "seen_text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Thread]:
        """Pending comments reach nobody. Lists, counts, searches and pages all start here."""
        return super().get_queryset(request).filter(is_pending=False)


@admin.register(Comment)
class CommentAdmin(RowAdmin):
    list_display = ["thread", "author", "outcome", "created_at"]
    list_filter = ["outcome", "thread__plan__task__project", "created_at"]
    search_fields = ["body", "author__username", "thread__plan__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Comment]:
        return super().get_queryset(request).filter(thread__is_pending=False)


@admin.register(Proof)
class ProofAdmin(RowAdmin):
    list_display = ["reply", "before", "after"]
    list_filter = ["is_changed"]
    search_fields = ["reply__body", "old_text", "new_text"]
    heavy = ["old_text", "new_text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Proof]:
        return super().get_queryset(request).filter(reply__thread__is_pending=False)


@admin.register(Draft)
class DraftAdmin(PrivateRowAdmin):
    list_display = ["plan", "author", "revision"]
    list_filter = ["plan__task__project"]
    search_fields = ["author__username", "plan__title"]
    heavy = ["body", "suggestion"]
    private_name = "body"


@admin.register(Reading)
class ReadingAdmin(RowAdmin):
    list_display = ["plan", "user", "number"]
    list_filter = ["plan__task__project"]
    search_fields = ["plan__title", "user__username"]


@admin.register(Conversation)
class ConversationAdmin(RowAdmin):
    list_display = ["plan", "asked_at"]
    list_filter = ["plan__task__project"]
    search_fields = ["key", "plan__title"]
    heavy = ["feedback"]
