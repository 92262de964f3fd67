from django.apps import AppConfig


class TicketsConfig(AppConfig):
    name = "tickets"

    def ready(self) -> None:
        from planning.review import verdicts
        from tickets import agent_tool, amendments, proposals, sync, task_page
        from tickets.publishing import job
        from tickets.trackers import choice
        from workspaces import plugins
        from workspaces.agent import tools

        choice.discover()
        for tool in agent_tool.TOOLS:
            tools.register(tool)
        verdicts.on_final.append(proposals.follow_final)
        plugins.task_tabs.append(task_page.tab)
        plugins.task_panels += [task_page.amendments_panel, task_page.progress_panel]
        plugins.next_steps.append(task_page.next_step)
        plugins.card_marks.append(task_page.card_marks)
        plugins.turn_notes.append(amendments.for_agent)
        plugins.on_start.append(job.release_claims)
        plugins.on_sweep += [job.resend_lost_jobs, sync.start_due]
