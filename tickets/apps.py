from django.apps import AppConfig


class TicketsConfig(AppConfig):
    name = "tickets"

    def ready(self) -> None:
        from tickets import agent_tool, publishing, task_page
        from workspaces import plugins
        from workspaces.agent import tools

        plugins.trackers |= {"github": "GitHub Issues", "local": "This board only"}
        tools.register(agent_tool.PROPOSE_TICKETS)
        plugins.task_tabs.append(task_page.tab)
        plugins.next_steps.append(task_page.next_step)
        plugins.card_marks.append(task_page.card_marks)
        plugins.on_start.append(publishing.release_claims)
        plugins.on_sweep.append(publishing.resend_lost_jobs)
