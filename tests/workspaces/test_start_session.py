import pytest

from tests.support import jobs, repos, turns
from tests.support.chat import Chat
from workspaces import limits, tasks
from workspaces.agent import turns as claims
from workspaces.models import Session


def test_a_task_has_one_open_session(api, task):
    first = Chat(api, task.pk)
    api.post(f"/tasks/{task.pk}/sessions", {"workflow": "plan", "prompt": "Again"}, expect=409)
    first.post("stop")
    Chat(api, task.pk)
    assert first["status"] == "archived"
    first.post("messages", {"text": "Hello?"}, expect=409)


def test_the_next_session_finds_the_worktree_as_it_was(api, task, model):
    first = Chat.run(api, task.pk)
    repos.write(first.worktree, {"app.py": "half-finished work\n"})
    first.post("archive")
    jobs.run()

    model.add(turns.use("Read", file_path="app.py"))
    second = Chat.run(api, task.pk)
    assert model.of_kind("main")[-1].mentions("half-finished work")
    assert second["planFilePath"] == first["planFilePath"]


def test_a_long_first_message_survives_a_failed_worktree(api, task, model, repository):
    prompt = "A carefully written brief. " * 2000
    moved = repository.rename(repository.with_name("moved"))
    chat = Chat.run(api, task.pk, prompt)
    assert chat["status"] == "failed"
    assert str(repository) in chat["error"]

    moved.rename(repository)
    chat.post("retry")
    jobs.run()
    assert (chat["status"], chat.texts("user")) == ("idle", [prompt])
    assert model.of_kind("main")[0].mentions(prompt.strip())


def test_the_form_offers_an_unsent_message_again(api, task, client, developer):
    Chat.run(api, task.pk, "My long brief", branch="nowhere")
    client.force_login(developer)
    page = client.get(f"/tasks/{task.pk}/start/").text
    assert "My long brief</textarea>" in page
    assert 'name="start_branch"' in page


def test_with_no_prompt_the_task_speaks_for_itself(api, task):
    api.patch(f"/tasks/{task.pk}", {"description": "Three tries."})
    assert Chat(api, task.pk, "").texts("user") == ["Retry failed payments\n\nThree tries."]


@pytest.mark.parametrize(
    ("fields", "status", "said"),
    [
        ({"workflow": "dance"}, 422, "one of: plan, explore"),
        ({"prompt": "é" * (limits.PROMPT.size // 2 + 1)}, 413, "512 KiB"),
        ({"prompt": "a\0b"}, 422, "NUL"),
        ({"prompt": "\ud800"}, 422, "nicode"),
        ({"branch": "--upload-pack=x"}, 422, "not a valid branch name"),
        ({"branch": "a..b"}, 422, "not a valid branch name"),
        ({"planFile": "app.py"}, 422, "must be a .md file in planning/"),
        ({"planFile": "planning/../README.md"}, 422, "not a path inside"),
        ({"planFile": "planning/CLAUDE.md"}, 422, "must be a .md file"),
    ],
)
def test_it_refuses_bad_input_and_starts_nothing(api, task, fields, status, said):
    body = {"workflow": "plan", "prompt": "Go", **fields}
    assert said in api.post(f"/tasks/{task.pk}/sessions", body, expect=status)["detail"]
    assert not Session.objects.exists()
    assert api.get(f"/tasks/{task.pk}")["status"] == "backlog"


def test_sessions_beyond_the_cap_wait_their_turn(api, task, developer, settings):
    settings.MAX_AGENTS = 1
    other = tasks.create_task(task.project, by=developer, title="Other")
    first, second = Chat(api, task.pk), Chat(api, other.pk)
    jobs.lose()

    turn = claims.claim(first.id)
    assert claims.claim(first.id) is None
    assert claims.claim(second.id) is None
    assert second["status"] == "queued"
    claims.release(turn)
    assert jobs.take() == ("workspaces.jobs.run_session", [second.id])
