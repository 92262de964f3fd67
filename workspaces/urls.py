from django.contrib.auth.views import LogoutView
from django.urls import path

from workspaces.views import accounts, projects, sessions, tasks

urlpatterns = [
    path("setup/<str:token>", accounts.setup, name="setup"),
    path("login/", accounts.sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("projects/new/", projects.new, name="project-new"),
    path("projects/<int:pk>/", projects.show_board, name="board"),
    path("projects/<int:pk>/settings/", projects.settings, name="project-settings"),
    path("projects/<int:pk>/deleted/", projects.deleted_tasks, name="project-deleted"),
    path("projects/<int:pk>/branches/", sessions.branches, name="project-branches"),
    path("projects/<int:pk>/tasks/new/", tasks.new, name="task-new"),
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
    path("sessions/<int:pk>/send/", sessions.send, name="session-send"),
    path("sessions/<int:pk>/answer/", sessions.answer, name="session-answer"),
    *(
        path(f"sessions/<int:pk>/{action}/", sessions.act, {"action": action}, f"session-{action}")
        for action in ("stop", "retry", "archive")
    ),
]
