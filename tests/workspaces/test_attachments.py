import base64
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support import turns
from tests.support.chat import Chat
from tests.support.images import PNG
from workspaces import limits


@pytest.fixture
def upload(api, project):
    def upload(data=PNG, name="shot](x).png"):
        body = {"file": SimpleUploadedFile(name, data)}
        return api.client.post(f"/api/projects/{project.pk}/attachments", body)

    return upload


def test_only_real_images_of_a_fair_size_are_taken(upload):
    assert upload(b"<svg onload='x'/>", "a.png").status_code == 422
    assert "5 MiB" in upload(PNG + bytes(limits.IMAGE.size)).json()["detail"]
    assert re.fullmatch(r"!\[shotx\.png\]\(/attachments/\S+\)", upload().json()["markdown"])


def test_the_agent_sees_the_tasks_images_and_no_others(upload, api, task, model, settings):
    api.patch(f"/tasks/{task.pk}", {"description": upload().json()["markdown"]})
    elsewhere = settings.DATA_DIR / "attachments/999/other.png"
    elsewhere.parent.mkdir(parents=True)
    elsewhere.write_bytes(PNG)

    def use_on_image(tool, **arguments):
        def turn(request):
            in_task, _in_chat = re.findall(r"\) is (.+)", turns.system_prompt(request))
            return turns.use(tool, file_path=in_task, **arguments)

        return turn

    model.add(use_on_image("Read"), use_on_image("Write", content="x"))
    model.add(turns.use("Read", file_path=str(elsewhere)), "It is indigo.")
    chat = Chat.run(api, task.pk, f"Like this: {upload().json()['markdown']}")
    assert chat.tool_states() == [("Read", "done"), ("Write", "refused"), ("Read", "refused")]
    image = model.of_kind("main")[1].tool_results[0]["content"][0]["source"]
    assert base64.b64decode(image["data"]).startswith(PNG[:24])
