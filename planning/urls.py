from django.urls import include, path

from planning.guard import hooks, terminal
from planning.views import comments, plan, reviews, sessions

of_a_plan = [
    path("revisions/<int:number>/", plan.revision, name="revision"),
    path("revisions/<int:revision>/text/", plan.text, name="revision-text"),
    path("revisions/<int:revision>/restore/", plan.restore, name="revision-restore"),
    path("make-current/", plan.make_current, name="plan-make-current"),
    path("restore-file/", plan.restore_file, name="plan-restore-file"),
    path("finalize/", reviews.finalize, name="plan-finalize"),
    path("reviews/", reviews.submit, name="plan-review"),
    path("quick-review/", reviews.in_place, name="plan-quick-review"),
    path("reviewers/", reviews.reviewers, name="plan-reviewers"),
    path("send/", reviews.send, name="plan-send"),
    path("send-again/", reviews.send_again, name="plan-send-again"),
    path("drafts/", comments.save_draft, name="plan-draft"),
    path("threads/", comments.close_form, name="plan-comment"),
    path("threads/<int:thread_id>/reply/", comments.reply, name="thread-reply"),
    path(
        "threads/<int:thread_id>/resolve/", comments.resolve, {"resolved": True}, "thread-resolve"
    ),
    path("threads/<int:thread_id>/reopen/", comments.resolve, {"resolved": False}, "thread-reopen"),
    path("comments/<int:comment_id>/edit/", comments.edit, name="comment-edit"),
    path("comments/<int:comment_id>/delete/", comments.delete, name="comment-delete"),
    path("comments/<int:comment_id>/apply/", comments.apply, name="comment-apply"),
]

urlpatterns = [
    path("hooks/pre-tool-use", hooks.pre_tool_use, name="hook-pre-tool-use"),
    path("hooks/user-prompt-submit", hooks.user_prompt_submit, name="hook-user-prompt-submit"),
    path("hooks/terminal", terminal.hook, name="hook-terminal"),
    path("tasks/<int:pk>/plan/", plan.page, name="plan"),
    path("tasks/<int:pk>/plan/panel/", plan.panel, name="plan-panel"),
    path("tasks/<int:pk>/plan/import/", plan.import_plan, name="plan-import"),
    path("tasks/<int:pk>/plan/choices/", sessions.plan_choices, name="plan-choices"),
    path("plans/<int:pk>/", include(of_a_plan)),
    path("sessions/<int:pk>/guard/", sessions.guard_record, name="guard-record"),
    path("diagram/", plan.diagram_frame, name="diagram-frame"),
]
