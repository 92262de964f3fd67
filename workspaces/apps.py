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
            nodes,
            plugins,
            presence,
            search,
            tending,
            updating,
        )
        from workspaces.agent import questions, tools, turns
        from workspaces.models import ApiToken, Membership, User

        for tool in tools.GIT_TOOLS:
            tools.register(tool)
        plugins.workspace_steps.append(updating.tend)
        plugins.needs.append(questions.needs)
        plugins.on_start += [presence.forget_last_process, turns.recover, jobs.sweep]
        plugins.on_sweep += [nodes.heartbeat, turns.start_queued]
        plugins.on_sweep += [tending.resend_lost_jobs, mail.resend_lost_jobs, disk.nudge]
        for model in (ApiToken, Membership, User):
            post_save.connect(events.recheck_access, model)
            post_delete.connect(events.recheck_access, model)
        post_delete.connect(events.recheck_access, "sessions.Session")  # a sign-out
        connection_created.connect(search.teach_sqlite)
