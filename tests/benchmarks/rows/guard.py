"""One decision of the guard over HTTP, beside a bare Django view that makes one insert."""

import http.client
import json
import sys
import threading
import time
from statistics import median

from tests.benchmarks import programs
from tests.benchmarks.report import against
from tests.support import sandbox
from tests.support.chat import Chat
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until

CALLS = 400


def measure(bench):
    daphne = [sys.executable, "-m", "daphne", "-v0", "-b", "127.0.0.1", "-p", "PORT"]
    bare = programs.serving(
        [*daphne, "tests.benchmarks.bare_django:application"],
        cwd=sandbox.ROOT,
        env=sandbox.environment(bench.folder / "bare"),
    )
    with ScriptedModel() as model, bench.banto(**model.env) as banto, bare as floor_url:
        model.add({"text": "Thinking.", "hold": threading.Event()})
        chat = Chat(banto.api, banto.new_task()["id"])
        until(lambda: model.of_kind("main"))
        headers = {"Authorization": f"Bearer {banto.seed('hook_token', chat.id)}"}
        read = {"tool_name": "Read", "tool_input": {"file_path": str(chat.worktree / "app.py")}}
        guard, floor = (
            http.client.HTTPConnection(url.removeprefix("http://"))
            for url in (banto.url, floor_url)
        )
        ours, theirs = [], []
        for number in range(CALLS):
            body = json.dumps({"tool_use_id": f"call-{number}", **read}).encode()
            answer = _post(guard, "/hooks/pre-tool-use", body, headers, ours)
            assert answer["hookSpecificOutput"]["permissionDecision"] == "allow", answer
            _post(floor, "/", body, headers, theirs)
    work = "One guard decision, median"
    yield against(work, median(ours), median(theirs), "a bare view with one insert", times=2)


def _post(connection, path, body, headers, times):
    time.sleep(0.005)  # Each server tidies up after it has answered.
    start = time.perf_counter()
    connection.request("POST", path, body, headers)
    answer = connection.getresponse().read()
    times.append(1000 * (time.perf_counter() - start))
    return json.loads(answer)
