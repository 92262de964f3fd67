"""Shorthand for the scripted model's turns."""

import json
import re

QUESTION = "What should happen after the last retry fails?"

PLAN = """\
# Card payment retries

## Overview

Give a declined card three more chances in seven days, and never charge twice.

## Current state

`app.py` cancels a subscription on the first decline.

| Attempt | When | Customer sees |
|---|---|---|
| 1 | After 1 day | Nothing |
| 2 | After 3 days | Email with a payment link |

## Phase 1: Record every attempt

Store each try, so that a retry never replays a decline.

```python
def attempt_key(invoice, number):
    return f"invoice-{invoice.id}-try-{number}"
```

**Acceptance criteria**

- [ ] Each attempt has its own idempotency key

**Depends on:** nothing

## Phase 2: Schedule retries

Run due retries from an hourly job.

**Acceptance criteria**

- [ ] A soft decline is retried after one day

**Depends on:** Phase 1

## Risks and mitigations

- **A gateway time-out.** Reconcile the attempt before the next retry.
"""


def call(tool, /, **arguments):
    return {"name": tool, "input": arguments}


def use(tool, /, **arguments):
    return {"tool_use": call(tool, **arguments)}


def question(text=QUESTION, *, several=False, options=("Pause the subscription", "Cancel it")):
    choices = [{"label": label, "description": f"We {label.lower()}"} for label in options]
    return {"question": text, "header": "Policy", "multiSelect": several, "options": choices}


def ask(*questions):
    return use("AskUserQuestion", questions=list(questions or [question()]))


def plan_path(request):
    """The plan file, as the system prompt tells it to the model."""
    return re.search(r"The plan file: (.+)", system_prompt(request))[1]


def system_prompt(request):
    return "\n".join(part["text"] for part in request.body["system"])


def write_plan(content=PLAN):
    return lambda request: use("Write", file_path=plan_path(request), content=content)


def native_plan_path(request):
    """The file that Claude Code's own plan mode names."""
    return re.search(r"/[^\s\"]+/\.banto/plans/[\w-]+\.md", json.dumps(request.body))[0]


def write_native_plan(content=PLAN):
    return lambda request: use("Write", file_path=native_plan_path(request), content=content)


def edit_plan(old, new):
    return lambda request: use("Edit", file_path=plan_path(request), old_string=old, new_string=new)


def read_plan(request):
    return use("Read", file_path=plan_path(request))


def reply_to(quoted, outcome, text):
    """Answers the thread that the last list_threads result shows with these words in it."""

    def reply(request):
        listings = (str(result["content"]) for result in request.tool_results)
        listing = [one for one in listings if "## Thread" in one][-1]
        (thread,) = (part for part in listing.split("## Thread ") if quoted in part)
        thread_id = int(thread.split()[0])
        return use("mcp__banto__reply_to_thread", thread_id=thread_id, outcome=outcome, text=text)

    return reply


LIST_THREADS = use("mcp__banto__list_threads")
