"""A plan of 13,000 lines, and 200 threads on it."""

from tests.support.reviews import Reader

STEPS = "".join(f"- [ ] Step {n} of part PART\n" for n in range(19))
PART = f"## Phase PART: Do it\n\nDone when it works.\n\n{STEPS}\n- [ ] Add tests\n\n"
CONTENT = "# Long\n\n" + "".join(PART.replace("PART", str(n)) for n in range(1, 501))


def with_threads(api, task_id):
    api.put(f"/tasks/{task_id}/plan", {"content": CONTENT})
    plan = Reader(api, task_id)
    for number in range(200):
        plan.comment((10 + 65 * number,) * 2, f"Remark {number}.")
    plan.submit("comment")
    return plan
