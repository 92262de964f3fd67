from django.contrib.auth.views import LogoutView
from django.urls import include, path

from workspaces.views import (
    accounts,
    attachments,
    board,
    commands,
    credentials,
    inbox,
    members,
    profile,
    projects,
    sessions,
    tasks,
)

of_members = [
    path("", members.show, name="members"),
    path("<int:user_id>/remove/", members.remove, name="member-remove"),
    path("<int:user_id>/reset/", members.reset_password, name="member-reset"),
    path("invitations/", members.invite, name="invite"),
    path("invitations/<int:link_id>/revoke/", members.revoke, name="invitation-revoke"),
]

urlpatterns = [
    path("setup/<str:token>", accounts.setup, name="setup"),
    path("login/", accounts.sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("link/<str:token>", accounts.follow_link, name="access-link"),
    path("credential/", credentials.show, name="credential"),
    path("account/", profile.show, name="profile"),
    path("account/password/", profile.change_password, name="password-change"),
    path("account/tokens/", profile.issue_token, name="token-issue"),
    path("account/tokens/<int:pk>/revoke/", profile.revoke_token, name="token-revoke"),
    path("projects/<int:pk>/members/", include(of_members)),
    path("projects/<int:pk>/commands/", commands.show, name="commands"),
    path("projects/<int:pk>/commands/variables/", commands.set_variable, name="variable-set"),
    path("projects/<int:pk>/commands/rules/", commands.change_rules, name="rules-change"),
    path("projects/new/", projects.new, name="project-new"),
    path("projects/<int:pk>/", board.show, name="board"),
    path("projects/<int:pk>/settings/", projects.settings, name="project-settings"),
    path("projects/<int:pk>/deleted/", board.deleted_tasks, name="project-deleted"),
    path("projects/<int:pk>/branches/", sessions.branches, name="project-branches"),
    path("projects/<int:pk>/tasks/new/", tasks.new, name="task-new"),
    path("projects/<int:pk>/tasks/add/", board.quick_add, name="task-quick-add"),
    path("attachments/<uuid:uid>", attachments.show, name="attachment"),
    path("inbox/", inbox.show, name="inbox"),
    path("inbox/count/", inbox.count, name="inbox-count"),
    path("inbox/read/", inbox.mark_read, name="inbox-read"),
    path("inbox/<int:pk>/", inbox.open_item, name="inbox-open"),
    path("tasks/<int:pk>/activity/", tasks.history, name="activity"),
    path("tasks/<int:pk>/assign/", tasks.assign, name="task-assign"),
    path("tasks/<int:pk>/", tasks.show, name="task"),
    path("tasks/<int:pk>/frame/", tasks.frame, name="task-frame"),
    path("tasks/<int:pk>/edit/", tasks.edit, name="task-edit"),
    path("tasks/<int:pk>/move/", tasks.move, name="task-move"),
    path("tasks/<int:pk>/delete/", tasks.delete, name="task-delete"),
    path("tasks/<int:pk>/restore/", tasks.restore, name="task-restore"),
    path("tasks/<int:pk>/worktree/retry/", tasks.retry_worktree, name="task-retry-worktree"),
    path("tasks/<int:pk>/push/", tasks.push, name="task-push"),
    path("tasks/<int:pk>/start/", sessions.new, name="session-new"),
    path("sessions/<int:pk>/", sessions.show, name="session"),
    path("sessions/<int:pk>/chat/", sessions.chat, name="session-chat"),
    path("sessions/<int:pk>/work/", sessions.work, name="session-work"),
    path("sessions/<int:pk>/permission/", sessions.decide, name="session-decide"),
    path("sessions/<int:pk>/send/", sessions.send, name="session-send"),
    path("sessions/<int:pk>/answer/", sessions.answer, name="session-answer"),
    path("sessions/<int:pk>/hand-over/", sessions.hand_over, name="session-hand-over"),
    *(
        path(f"sessions/<int:pk>/{action}/", sessions.act, {"action": action}, f"session-{action}")
        for action in ("stop", "retry", "archive")
    ),
]
