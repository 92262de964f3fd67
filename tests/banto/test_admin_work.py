"""The admin's actions on projects, tasks, sessions and tickets."""

import pytest

from tests.support import jobs, repos, turns
from tests.support.admin import Panel, said, url_of
from tests.support.chat import Chat
from tests.workspaces.test_worktrees import leave_work, state_of
from tickets.models import Publication, Ticket
from workspaces import projects, tasks
from workspaces.models import Node, Project, Session, Task, Workspace


@pytest.fixture
def panel(admin):
    return Panel(admin)


def test_a_token_is_set_kept_and_forgotten_but_never_read(panel, project):
    refused = panel.change(project, token="ghp_hush", name="Typed", github_repository="no name")
    assert "as owner/name" in refused.text
    assert 'value="Typed"' in refused.text
    assert "ghp_hush" not in refused.text

    panel.change(project, token="ghp_hush")
    panel.change(project, github_repository="kura/billing")
    project.refresh_from_db()
    assert (project.token, project.tracker) == ("ghp_hush", "github")
    assert "ghp_hush" not in panel.get(url_of(project, "change", project.pk)).text
    panel.change(project, forget_token=True)
    assert Project.objects.get().encrypted_token == ""


def test_a_project_added_by_mistake_can_be_removed(panel, admin, project, task, repository):
    clone = projects.create_project(by=admin, repository=f"file://{repository}")
    before = repos.contents(repository)
    assert clone.git_dir.is_dir()
    panel.act("delete_selected", project, clone, post="yes")
    jobs.run()
    assert not Project.objects.exists()
    assert not clone.git_dir.exists()
    assert repos.contents(repository) == before


def test_a_project_with_a_plan_is_kept_though_it_has_no_worktree(panel, api, project, task):
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN})
    assert "Work has begun" in panel.get(url_of(project, "delete", project.pk)).text
    assert "Work has begun" in said(panel.remove(project), "error")


def test_nothing_that_stands_for_work_can_be_removed(panel, project, task, worktree):
    panel.remove(task)
    jobs.run()
    assert "saved work would be lost" in said(panel.remove(project), "error")
    assert "stranded" in said(panel.remove(project.node), "error")
    assert panel.post(url_of(Workspace, "delete", task.workspace.pk)).status_code == 403
    assert Workspace.objects.get().saved_ref

    panel.remove(Node.objects.create(id="gone", name="gone"))
    assert Node.objects.get() == project.node


@pytest.mark.parametrize("in_bulk", [False, True])
def test_deleting_a_task_saves_its_work_and_restoring_brings_it_back(
    panel, task, worktree, in_bulk
):
    before = leave_work(worktree)
    one = url_of(task, "delete", task.pk)
    asked = panel.act("delete_selected", task) if in_bulk else panel.get(one)
    assert "saved on a ref" in asked.text
    assert Task.objects.get().deleted_at is None

    panel.act("delete_selected", task, post="yes") if in_bulk else panel.remove(task)
    jobs.run()
    assert Task.objects.get().deleted_at
    assert not worktree.exists()
    assert said(panel.act("restore", task), "success") == "Restored: 1 task."
    jobs.run()
    assert state_of(worktree) == before


def test_editing_a_task_follows_the_boards_rules(panel, task, worktree):
    panel.change(task, title="Retry twice", status="done")
    jobs.run()
    assert not worktree.exists()
    assert task.activity.filter(text__startswith="renamed it", actor__username="mei").exists()


def test_sessions_are_stopped_and_archived(panel, api, project, task, admin):
    queued = Chat(api, task.pk)
    running = Chat(api, tasks.create_task(project, by=admin, title="Another").pk)
    Session.objects.filter(pk=running.id).update(status="running")
    turn = Session.objects.get(pk=running.id).turns.create()

    panel.act("stop", *Session.objects.all())
    turn.refresh_from_db()
    assert (queued["status"], turn.stop_requested) == ("idle", True)
    assert "neither running" in said(panel.act("stop", Session.objects.first()), "error")
    panel.act("archive", *Session.objects.all())
    assert (queued["status"], running["status"]) == ("archived", "archived")


def test_publishing_is_retried_for_confirmed_tickets_alone(panel, api, task, final_plan, github):
    api.post(f"/tasks/{task.pk}/tickets/outline")
    page = panel.act("retry_publishing", *Ticket.objects.all())
    assert "nobody has confirmed" in said(page, "error")

    github.faults.extend([None, None, (422, "Validation Failed", {})])
    api.post(f"/tasks/{task.pk}/tickets/publish")
    first = Publication.objects.get()
    assert "still being published" in said(panel.act("retry_publishing", first), "error")
    jobs.run()
    assert len(github.titles) == 2
    panel.act("retry_publishing", first)
    jobs.run()
    assert github.titles[1:] == ["Record every attempt", "Schedule retries"]
    assert "no tickets left" in said(panel.act("retry_publishing", first), "error")


def test_a_projects_form_names_the_trackers(panel, project):
    page = panel.get(url_of(project, "change", project.pk))
    assert '<option value="github">GitHub Issues</option>' in page.text
