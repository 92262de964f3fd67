from django.urls import include, path

from tickets.views import actions, changes, issues, tab

of_a_plan = [
    path("outline/", actions.from_outline, name="tickets-outline"),
    path("pick/", tab.pick, name="tickets-pick"),
    path("add/", actions.add, name="tickets-add"),
    path("publish/", actions.publish, name="tickets-publish"),
    path("stop/", actions.stop, name="tickets-stop"),
    path("export.<slug:kind>", tab.export, name="tickets-export"),
    path("<int:ticket_id>/", tab.details, name="ticket-details"),
    path("<int:ticket_id>/change/", actions.change, name="ticket-change"),
    path("<int:ticket_id>/merge/", actions.merge, name="ticket-merge"),
    path("<int:ticket_id>/resolve/", actions.resolve, name="ticket-resolve"),
    path("<int:ticket_id>/close/", actions.close, name="ticket-close"),
]

of_changes = [
    path("", changes.page, name="changes"),
    path("comments/", changes.comment, name="line-comment"),
    path("comments/<int:comment_id>/delete/", changes.delete_comment, name="line-comment-delete"),
    path("comments/submit/", changes.submit, name="line-comments-submit"),
    path("comments/send/", changes.send, name="line-comments-send"),
    path("deliver/", changes.deliver, name="deliver"),
    path("update/", changes.update_from_base, name="update-from-base"),
    path("feedback/", changes.feedback, name="pull-feedback"),
]

urlpatterns = [
    path("tasks/<int:pk>/changes/", include(of_changes)),
    path("tasks/<int:pk>/tickets/", tab.page, name="tickets"),
    path("tasks/<int:pk>/amendments/seen/", actions.acknowledge, name="amendments-seen"),
    path("plans/<int:pk>/tickets/", include(of_a_plan)),
    path("projects/<int:pk>/issues/", issues.import_issues, name="issues-import"),
    path("projects/<int:pk>/issues/sync/", issues.poll, name="issues-sync"),
    path("projects/<int:pk>/tracker/check/", issues.check, name="tracker-check"),
]
