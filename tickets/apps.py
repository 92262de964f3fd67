from django.apps import AppConfig


class TicketsConfig(AppConfig):
    name = "tickets"

    def ready(self) -> None:
        from planning.review import verdicts
        from tickets import agent_tool, amendments, proposals, sync, task_page
        from tickets.delivery import agreed, following, shipping
        from tickets.delivery import task_page as delivery_page
        from tickets.publishing import job
        from tickets.trackers import choice
        from workspaces import plugins
        from workspaces.agent import tools

        choice.discover()
        for tool in agent_tool.TOOLS:
            tools.register(tool)
        verdicts.on_final.append(proposals.follow_final)
        plugins.task_tabs += [delivery_page.tab, task_page.tab]
        plugins.task_panels += [task_page.amendments_panel, task_page.progress_panel]
        plugins.next_steps += [task_page.next_step, delivery_page.next_step]
        plugins.card_marks += [task_page.card_marks, delivery_page.card_marks]
        plugins.briefings.append(agreed.briefing)
        plugins.workspace_steps.append(shipping.tend)
        plugins.turn_notes.append(amendments.for_agent)
        plugins.on_sweep += [job.resend_lost_jobs, sync.start_due, following.start_due]
