import re
from pathlib import Path

from planning.models import Revision
from tests.support import jobs, repos, turns
from tests.support.chat import Chat
from tests.support.turns import use


def test_starting_makes_the_plan_file_headed_with_the_tasks_title(api, task, model):
    api.get(f"/tasks/{task.pk}/plan", expect=404)
    chat = Chat.run(api, task.pk)

    name = r"planning/\d{4}-\d\d-\d\d-\d{4}-bil-1-retry-failed-payments\.md"
    assert re.fullmatch(name, chat["planFilePath"])
    assert chat.plan_file.read_text() == "# Retry failed payments\n"
    assert api.get(f"/tasks/{task.pk}/plan")["revision"] == 1
    assert api.get(f"/tasks/{task.pk}")["status"] == "planning"


def test_the_title_follows_the_heading_and_the_name_stays(api, task, model):
    model.add(turns.write_plan(), turns.edit_plan("# Card payment", "# Dunning"), "Done.")
    chat = Chat.run(api, task.pk)
    plan = api.get(f"/tasks/{task.pk}/plan")
    assert (plan["title"], plan["planFilePath"]) == ("Dunning retries", chat["planFilePath"])
    assert [revision.source for revision in Revision.objects.all()][-1] == "agent"


def test_the_system_prompt_has_the_workflow_the_task_and_the_repositorys_rules(
    api, task, model, repository
):
    (repository / "CLAUDE.md").symlink_to("AGENTS.md")
    repos.commit(repository, {"AGENTS.md": "Money is in cents."})
    api.patch(f"/tasks/{task.pk}", {"description": "Never charge twice."})
    chat = Chat.run(api, task.pk)

    prompt = turns.system_prompt(model.of_kind("main")[0])
    assert prompt.count("Money is in cents.") == 1
    for text in ("## Phase 1:", "Everything else is read-only", "Never charge twice."):
        assert text in prompt
    assert "expectsPR" not in prompt

    api.patch(f"/tasks/{task.pk}", {"description": "Reworded."})
    chat.say("Next.")
    assert "Reworded." in turns.system_prompt(model.of_kind("main")[-1])


def test_the_agent_reads_history_through_bantos_tools(api, task, model):
    model.add(use("mcp__banto__git_log"), use("mcp__banto__git_blame", path="app.py"))
    model.add(use("mcp__banto__git_show", revision="nonsense"))
    chat = Chat.run(api, task.pk)
    log, blame, show = (row["details"]["output"] for row in chat.messages("tool"))
    assert "Sample: Begin" in log
    assert "print('hello')" in blame
    assert "is not a commit" in show


def test_existing_plans_are_offered_and_one_can_be_continued(
    api, task, model, repository, client, developer
):
    others = {"planning/README.md": "About", "planning/tool.py": "pass"}
    repos.commit(repository, {"planning/old.md": "# An older plan\n", **others})
    client.force_login(developer)
    offer = client.get(f"/tasks/{task.pk}/plan/choices/").text
    assert re.findall(r'name="plan_file" value="(.*?)"', offer) == ["new", "planning/old.md"]

    chat = Chat.run(api, task.pk, planFile="planning/old.md")
    assert chat["planFilePath"] == "planning/old.md"
    assert api.get(f"/tasks/{task.pk}/plan")["title"] == "An older plan"
    assert model.of_kind("main")[0].mentions("# An older plan")


def test_a_fresh_plan_becomes_current_and_the_old_one_stays(api, task, model):
    model.add(turns.write_plan())
    first = Chat.run(api, task.pk)
    old = api.get(f"/tasks/{task.pk}/plan")
    second = Chat.run(api, task.pk, planFile="new")

    assert second["planFilePath"] != first["planFilePath"]
    assert api.get(f"/tasks/{task.pk}/plan")["planFilePath"] == second["planFilePath"]
    assert api.get(f"/tasks/{task.pk}/plan?planId={old['id']}")["content"] == turns.PLAN


def test_it_explains_a_plan_that_is_not_there(api, task, model):
    chat = Chat.run(api, task.pk, planFile="planning/missing.md")
    assert "planning/missing.md is not on this task's branch" in chat["error"]


def test_a_linked_plan_folder_is_refused_until_another_is_chosen(
    api, task, model, repository, tmp_path
):
    (tmp_path / "outside").mkdir()
    (repository / "planning").symlink_to(tmp_path / "outside")
    repos.commit(repository, {})
    chat = Chat.run(api, task.pk)
    assert "choose another plan folder" in chat["error"]
    assert list((tmp_path / "outside").iterdir()) == []

    task.project.plan_folder = "docs/plans"
    task.project.save()
    chat.post("retry")
    jobs.run()
    assert chat["planFilePath"].startswith("docs/plans/")


def test_the_agent_is_told_once_of_a_persons_edit(api, task, model):
    model.add(turns.write_plan())
    chat = Chat.run(api, task.pk)
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN.replace("an hourly", "a nightly")})
    chat.say("Go on.")
    chat.say("And on.")
    conversation = str(model.of_kind("main")[-1].body["messages"])
    assert conversation.count("+Run due retries from a nightly job.") == 1


def test_explore_keeps_its_notes_out_of_the_worktree(api, task, model):
    chat = Chat.run(api, task.pk, workflow="explore")
    api.get(f"/tasks/{task.pk}/plan", expect=404)
    model.add(turns.write_plan("# Findings\n"))
    chat.say("Write it down.")

    assert chat["planFilePath"] == f"{chat['sessionDir']}/plan.md"
    assert Path(chat["planFilePath"]).read_text() == "# Findings\n"
    assert api.get(f"/tasks/{task.pk}/plan")["title"] == "Findings"
    assert repos.git(chat.worktree, "status", "--porcelain") == ""
    assert chat.texts("receipt") == ["Nothing changed", "Only the plan changed"]
