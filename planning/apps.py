from django.apps import AppConfig


class PlanningConfig(AppConfig):
    name = "planning"

    def ready(self) -> None:
        from planning import expiry, jobs, plan_files, task_page  # noqa: F401  (jobs register on import)
        from planning.review import agent_tools, overview
        from planning.watcher import watcher
        from planning.workflows.plan import PlanWorkflow
        from planning.workflows.read_only import ExploreWorkflow
        from planning.workflows.terminal import TerminalWorkflow
        from planning.workflows.working import BugfixWorkflow, FeatureWorkflow
        from workspaces import plugins
        from workspaces.agent import tools, workflows

        for workflow in (
            PlanWorkflow,
            ExploreWorkflow,
            FeatureWorkflow,
            BugfixWorkflow,
            TerminalWorkflow,
        ):
            workflows.register(workflow())
        for tool in agent_tools.TOOLS:
            tools.register(tool)
        plugins.task_panels.append(task_page.reviewers_panel)
        plugins.other_starts.append(task_page.import_link)
        plugins.task_tabs.append(task_page.tab)
        plugins.next_steps.append(task_page.next_step)
        plugins.card_marks.append(task_page.card_marks)
        plugins.needs.append(overview.needs)
        plugins.workspace_steps.append(plan_files.tend)
        plugins.on_start += [watcher.start, watcher.refresh]
        plugins.on_sweep += [watcher.refresh, plan_files.sweep]
        plugins.hourly += [expiry.guard_records, expiry.mid_turn_revisions]
        plugins.on_stop.append(watcher.stop)
