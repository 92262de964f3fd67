from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class WorkspacesConfig(AppConfig):
    name = "workspaces"

    def ready(self) -> None:
        from workspaces import events, jobs, nodes, plugins, tending
        from workspaces.agent import tools, turns
        from workspaces.models import ApiToken, Membership, User

        for tool in tools.GIT_TOOLS:
            tools.register(tool)
        plugins.on_start += [turns.recover, jobs.sweep]
        plugins.on_sweep += [nodes.heartbeat, turns.start_queued, tending.resend_lost_jobs]

        for model in (ApiToken, Membership, User):
            post_save.connect(events.recheck_access, model)
            post_delete.connect(events.recheck_access, model)
        post_delete.connect(events.recheck_access, "sessions.Session")  # a sign-out
