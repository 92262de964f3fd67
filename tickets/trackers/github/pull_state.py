"""A pull request's state, its checks and what reviewers have said."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tickets.trackers.base import Throttled, TrackerError
from tickets.trackers.github.client import JSON, Client
from workspaces import crypto, limits

FAILED = ("failure", "error", "timed_out", "action_required", "startup_failure")
LONGEST = 8000
Item = dict[str, str]


@dataclass(frozen=True)
class Reading:
    state: str
    checks: str
    feedback: list[Item]
    answers: JSON


def read(client: Client, number: int, earlier: JSON) -> Reading:
    answers: JSON = {}

    def get(path: str, digest: Callable[[Any], Any], *, is_optional: bool = False) -> Any:
        etag, known = earlier.get(path, ("", []))
        try:
            if fresh := client.get_if_changed(path, etag):
                known, etag = digest(fresh[0]), fresh[1]
        except TrackerError as error:
            # Checks need rights that a token for pull requests may lack.
            if isinstance(error, Throttled) or not is_optional:
                raise
        except (KeyError, TypeError, AttributeError) as error:
            raise TrackerError("GitHub's answer could not be read.") from error
        answers[path] = etag, known
        return known

    state, sha = get(f"pulls/{number}", _pull)
    if state in ("merged", "closed"):
        return Reading(state, "", [], answers)
    checks = get(f"commits/{sha}/check-runs?per_page=100", _runs, is_optional=True)
    checks = checks + get(f"commits/{sha}/status?per_page=100", _statuses, is_optional=True)
    said = get(f"pulls/{number}/reviews?per_page=100", _reviews)
    said = said + get(
        f"pulls/{number}/comments?per_page=100&sort=created&direction=desc", _comments
    )
    outcomes = {check["outcome"] for check in checks}
    overall = next((one for one in ("failing", "pending", "passing") if one in outcomes), "")
    return Reading(
        state, overall, [one for one in checks if one["outcome"] == "failing"] + said, answers
    )


def _pull(found: JSON) -> list[str]:
    is_merged = found.get("merged") or found.get("merged_at")
    state = "closed" if found["state"] == "closed" else "draft" if found.get("draft") else "open"
    return ["merged" if is_merged else state, found["head"]["sha"]]


def _runs(found: JSON) -> list[Item]:
    def text(run: JSON) -> str:
        output = run.get("output") or {}
        return "\n\n".join(
            filter(None, [*map(output.get, ("title", "summary", "text")), run.get("html_url")])
        )

    return [
        _item(
            f"run:{run['id']}",
            f"The check “{run['name']}” failed",
            text(run),
            _outcome(run.get("conclusion")),
        )
        for run in found["check_runs"]
    ]


def _statuses(found: JSON) -> list[Item]:
    return [
        _item(
            f"status:{one['id']}",
            f"The check “{one['context']}” failed",
            "\n\n".join(filter(None, [one.get("description"), one.get("target_url")])),
            _outcome(one["state"]),
        )
        for one in found["statuses"]
    ]


def _reviews(found: list[JSON]) -> list[Item]:
    written = (
        one for one in found if one.get("body") and one["state"] not in ("PENDING", "DISMISSED")
    )
    return [
        _item(f"review:{one['id']}", f"A review by {_login(one)}", one["body"]) for one in written
    ]


def _comments(found: list[JSON]) -> list[Item]:
    def place(one: JSON) -> str:
        return (
            f"{one['path']}, line {line}"
            if (line := one.get("line") or one.get("original_line"))
            else one["path"]
        )

    return [
        _item(f"comment:{one['id']}", f"{_login(one)} on {place(one)}", one["body"])
        for one in sorted(found, key=lambda one: one["id"])
    ]


def _login(said: JSON) -> str:
    return str((said.get("user") or {}).get("login", "someone"))


def _outcome(word: str | None) -> str:
    return "failing" if word in FAILED else "pending" if word in (None, "pending") else "passing"


def _item(key: str, title: str, text: str, outcome: str = "") -> Item:
    """The key changes with the words, so that an edited comment is not the one that was read."""
    title, text = limits.clip(title, 500), limits.clip(text, LONGEST)
    return {
        "key": f"{key}:{crypto.digest(title + text)[:16]}",
        "title": title,
        "text": text,
        "outcome": outcome,
    }
