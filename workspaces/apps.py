from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_delete, post_save


class WorkspacesConfig(AppConfig):
    name = "workspaces"

    def ready(self) -> None:
        from workspaces import (
            disk,
            events,
            jobs,
            mail,
            periodic,
            plugins,
            presence,
            search,
            tending,
            updating,
        )
        from workspaces.agent import credentials, questions, tools, turns
        from workspaces.models import ApiToken, Membership, User

        for tool in tools.GIT_TOOLS:
            tools.register(tool)
        plugins.workspace_steps.append(updating.tend)
        plugins.needs.append(questions.needs)
        plugins.on_start += [presence.forget_last_process, jobs.sweep]
        plugins.on_sweep += [turns.end_abandoned, turns.start_queued, credentials.report]
        plugins.on_sweep += [tending.resend_lost_jobs, mail.resend_lost_jobs, disk.nudge]
        plugins.on_sweep.append(periodic.nudge)
        plugins.hourly.append(periodic.forget_old_sign_ins)
        for model in (ApiToken, Membership, User):
            post_save.connect(events.recheck_access, model)
            post_delete.connect(events.recheck_access, model)
        post_delete.connect(events.recheck_access, "sessions.Session")  # a sign-out
        connection_created.connect(search.teach_sqlite)
