from django.urls import path

from planning.guard import hooks
from planning.views import plan, sessions

urlpatterns = [
    path("hooks/pre-tool-use", hooks.pre_tool_use, name="hook-pre-tool-use"),
    path("hooks/user-prompt-submit", hooks.user_prompt_submit, name="hook-user-prompt-submit"),
    path("tasks/<int:pk>/plan/", plan.page, name="plan"),
    path("tasks/<int:pk>/plan/panel/", plan.panel, name="plan-panel"),
    path("tasks/<int:pk>/plan/choices/", sessions.plan_choices, name="plan-choices"),
    path("plans/<int:pk>/revisions/<int:number>/", plan.revision, name="revision"),
    path("plans/<int:pk>/finalize/", plan.finalize, name="plan-finalize"),
    path("plans/<int:pk>/restore-file/", plan.restore_file, name="plan-restore-file"),
    path("sessions/<int:pk>/guard/", sessions.guard_record, name="guard-record"),
]
