"""The text that the rows work on."""

from itertools import count

STATUSES = ("backlog", "planning", "review", "ready", "doing", "done")
VERBS = ("Retry", "Validate", "Import", "Deduplicate", "Export", "Prorate", "Archive")
THINGS = ("failed card payments", "VAT numbers at checkout", "usage events", "credit notes")
PHASE = """\
## Phase {n}: {title}

Store **each attempt** in `src/part_{n}.py`, so that a retry never replays a decline. The job runs
hourly, takes what is due and follows [the gateway's rules](https://example.com/rules/{n}).

| Attempt | When | Customer sees |
|---|---|---|
| 1 | After {n} hours | Nothing |
| 2 | After 3 days | An email with a payment link |

```python
def attempt_key_{n}(invoice, number):
    return f"invoice-{{invoice.id}}-try-{{number}}"
```

1. Add the column, with a default that old rows can keep.
2. Backfill it in batches of {n} rows.

**Acceptance criteria**

- [ ] Each attempt of part {n} has its own idempotency key
- [ ] A soft decline is retried, and a hard one is *not*

**Depends on:** nothing

"""


def title(number):
    return f"{VERBS[number % len(VERBS)]} {THINGS[number % len(THINGS)]}, part {number}"


def plan(lines, heading="Card payment retries"):
    """Prose, tables, code and lists, in exactly this many lines."""
    found, phases = [f"# {heading}", ""], count(1)
    while len(found) < lines:
        number = next(phases)
        found += PHASE.format(n=number, title=title(number)).splitlines()
    return "\n".join(found[:lines]) + "\n"
