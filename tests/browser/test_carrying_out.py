import pytest
from playwright.sync_api import expect

from tests.browser.conftest import visit
from tests.browser.test_review import comment
from tests.support import axe, emulator, repos, turns
from tests.support.chat import Chat
from tests.support.terminal import skip_onboarding
from tests.support.tickets import Tickets
from tests.support.turns import use
from tests.support.waiting import until

pytestmark = pytest.mark.full


@pytest.fixture
def github(server, repository, tmp_path):
    repos.add_origin(
        repository, tmp_path / "origin.git", shown_as="https://github.com/octo/demo.git"
    )
    with emulator.github_emulator() as client:
        server.env |= {"BANTO_GITHUB_API_URL": str(client.base_url), "GITHUB_TOKEN": emulator.TOKEN}
        yield client


def tab(page, name):
    return page.get_by_role("navigation", name="Task views").get_by_role("link", name=name)


def test_from_a_tickets_card_to_its_merge(
    github, sign_in, api, project, task, scripted, screenshot
):
    tickets = Tickets(api, task["id"]).finalize(turns.PLAN)
    tickets.post("outline")
    tickets.without_parent().post("publish")
    until(lambda: not tickets["publishing"])
    board, page = (visit(sign_in(), project["url"]) for _ in range(2))
    expect(board.get_by_text("Blocked by BIL-2")).to_be_visible()

    scripted.add(use("Bash", command="echo 'ATTEMPTS = []' > attempts.py"), "I added the store.")
    page.get_by_role("link", name="Record every attempt").click()
    expect(page.get_by_role("radio", name="Feature")).to_be_checked()
    screenshot(page, "start-feature")
    page.get_by_role("button", name="Start").click()
    expect(board.get_by_text("Needs permission")).to_be_visible()
    tab(page, "Activity").click()
    page.get_by_role("link", name="See what it asks").click()
    screenshot(page, "permission")
    page.get_by_role("button", name="Allow once").click()
    expect(page.get_by_text("Changed attempts.py")).to_be_visible()

    scripted.add(use("Write", file_path="attempts.py", content="attempts = []\n"), "Renamed.")
    scripted.scripts["main"].appendleft(use("Read", file_path="attempts.py"))
    tab(page, "Changes").click()
    page.get_by_role("button", name="Comment on line 1").click()
    page.keyboard.type("Lower case, please.")
    screenshot(page, "changes")
    page.keyboard.press("Control+Enter")
    page.get_by_role("button", name="Send 1 to agent").click()
    expect(page.get_by_text("Renamed.")).to_be_visible()
    page.get_by_role("button", name="Open pull request").click()
    expect(page.locator("#pull")).to_contain_text("open")
    expect(board.get_by_text("#3 open")).to_be_visible()
    screenshot(page, "pull-request")
    assert "Closes #1" in github.get("/repos/octo/demo/pulls/3").json()["body"]

    assert github.put("/repos/octo/demo/pulls/3/merge", json={}).is_success
    expect(board.get_by_role("region", name="Done")).to_contain_text("#3 merged")
    expect(board.get_by_text("Blocked by")).to_have_count(0)


@pytest.fixture
def agents(cluster):
    """The node that runs the agents, while the browser is on another."""
    return cluster.split()


class TestAcrossTwoNodes:
    @pytest.fixture
    def api(self, cluster, agents):
        return cluster.start()

    def test_a_terminal(self, page, agents, api, task, repository, scripted, screenshot, hold):
        skip_onboarding(agents, repository)
        review_and_build_in_a_terminal(page, api, task, scripted, screenshot, hold)

        agents.stop()
        expect(page.get_by_text("Node agents, which holds this task's files")).to_be_visible()
        screenshot(page, "node-down")
        page.get_by_role("main").get_by_role("link", name="Billing service").click()
        expect(page.locator(".card")).to_contain_text("Node is down")
        agents.start()
        expect(page.locator(".card")).not_to_contain_text("Node is down")


def test_a_terminals_plan_is_reviewed_revised_approved_and_built(
    page, server, api, task, repository, scripted, screenshot, hold
):
    skip_onboarding(server, repository)
    review_and_build_in_a_terminal(page, api, task, scripted, screenshot, hold)


def review_and_build_in_a_terminal(page, api, task, scripted, screenshot, hold):

    def revise(request):
        path = turns.native_plan_path(request)
        return use("Edit", file_path=path, old_string="an hourly", new_string="a nightly")

    def build(request):
        return use(
            "Write", file_path=f"{api.get('/tasks/1')['worktreePath']}/new.py", content="x\n"
        )

    scripted.add(
        lambda request: {"text": "Let me plan.", "hold": hold, **turns.write_native_plan()(request)}
    )
    scripted.add(
        use("ExitPlanMode"), revise, use("ExitPlanMode"), build, "Built it.", "You are welcome."
    )
    visit(page, task["url"]).get_by_role("radio", name="Terminal").check()
    page.get_by_role("button", name="Start").click()
    screen = page.locator(".xterm-rows")
    expect(screen).to_contain_text("plan mode")
    expect(tab(page, "Plan")).to_have_count(0)
    hold.set()

    expect(page.get_by_text("The agent is waiting for this review")).to_be_visible()
    comment(page, "an hourly job", "Too often.")
    screenshot(page, "terminal-review")
    page.get_by_role("button", name="Request changes").click()
    expect(page.locator("#plan-body")).to_contain_text("a nightly job")
    expect(page.get_by_text("The agent is waiting for this review")).to_be_visible()
    expect(page.get_by_text("Feedback answered")).to_be_visible()
    page.get_by_role("button", name="Approve", exact=True).click()

    expect(screen).to_contain_text("Built it.")
    page.reload()
    expect(screen).to_contain_text("Built it.")
    page.keyboard.type("Thanks")
    expect(screen).to_contain_text("Thanks")
    page.keyboard.press("Enter")
    expect(screen).to_contain_text("You are welcome.")
    screenshot(page, "terminal")
    assert axe.serious_faults(page) == []
    api.put("/tasks/1/plan", {"content": turns.PLAN})
    expect(tab(page, "Plan").get_by_role("img", name="Updated")).to_be_visible()
    tab(page, "Changes").click()
    expect(page.locator(".file summary")).to_contain_text("new.py")

    tab(page, "Plan").click()
    comment(page, "an hourly job", "Kept.")
    page.get_by_role("button", name="End", exact=True).click()
    expect(page.locator("#review-form")).to_contain_text("Session ended")
    expect(page.locator("#review-form")).to_contain_text("1 pending comment")


def test_approve_and_start_and_a_plan_that_does_not_interrupt_typing(
    page, api, task, scripted, hold
):
    scripted.add(turns.write_plan(), "Planned.")
    Chat(api, task["id"]).wait_for("idle")
    scripted.add(
        lambda request: {
            "text": "On it.",
            "hold": hold,
            **turns.write_plan("# Do\n\n- [x] A\n- [ ] B\n")(request),
        }
    )
    visit(page, task["url"]).get_by_label("Other ways to start").click()
    page.get_by_role("button", name="keep the plan file out").click()
    expect(page.get_by_text("Carry the plan out")).to_be_visible()
    page.get_by_label("Message").fill("Half a")
    hold.set()
    expect(tab(page, "Plan")).to_contain_text("1/2")
    expect(page.get_by_label("Message")).to_have_value("Half a")
