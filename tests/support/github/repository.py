"""One repository's issues, milestones and pull requests, and the routes to them."""

import re
from collections import defaultdict
from datetime import UTC, datetime

NOT_FOUND = 404, {"message": "Not Found"}
INVALID = 422, {"message": "Validation Failed"}


def now():
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


class Repository:
    url = ""

    def __init__(self):
        self.issues, self.milestones, self.pulls = [], [], []
        self.links = defaultdict(list)  # (route, number) -> numbers
        self.has_push_access = self.has_link_routes = True
        self.check_runs, self.said = [], {"reviews": [], "comments": []}
        self.changes = 0

    @property
    def titles(self):
        return [issue["title"] for issue in self.issues]

    def issue(self, title):
        (found,) = (issue for issue in self.issues if issue["title"] == title)
        return found

    def linked(self, route, title):
        numbers = self.links[route, self.issue(title)["number"]]
        return [self.issues[number - 1]["title"] for number in numbers]

    def add_issue(self, title, body="", **fields):
        number = len(self.issues) + 1
        issue = {"id": 9000 + 7 * number, "number": number, "created_at": now(), "state": "open"}
        issue |= {"html_url": f"{self.url}/octo/demo/issues/{number}"}
        self.issues.append(issue | {"labels": [], "assignees": [], "milestone": None})
        return self.edit(number, title=title, body=body, **fields)

    def edit(self, number, *, labels=None, assignees=None, **fields):
        issue = self.issues[number - 1]
        if "milestone" in fields:
            wanted = fields.pop("milestone")
            found = [one for one in self.milestones if one["number"] == wanted]
            issue["milestone"] = found[0] if found and self.has_push_access else None
        if labels is not None and self.has_push_access:
            issue["labels"] = [{"name": name} for name in labels]
        if assignees is not None and self.has_push_access:
            issue["assignees"] = [{"login": name} for name in assignees if name != "stranger"]
        self.changes += 1
        issue |= fields | {"updated_at": now(), "change": self.changes}
        return issue

    def route(self, method, path, query, fields):
        """A status, and an object or a whole list."""
        path = re.sub(r"^/(repos/octo/demo|repositories/5)", "", path)
        match method, path.split("/")[1:]:
            case "GET", []:
                return 200, {"has_issues": True, "permissions": {"push": self.has_push_access}}
            case _, ["issues"]:
                return self._issues(method, query, fields)
            case "GET", ["milestones" | "pulls" as name]:
                return 200, getattr(self, name)
            case "POST", ["milestones"]:
                self.milestones.append({"number": len(self.milestones) + 7, **fields})
                return 201, self.milestones[-1]
            case "POST", ["pulls"]:
                return self._open_pull(fields)
            case _, ["pulls", number, *rest]:
                (pull,) = (one for one in self.pulls if one["number"] == int(number))
                pull |= fields
                return 200, self.said[rest[0]] if rest else pull
            case "GET", ["commits", _, name]:
                return 200, {"check_runs": self.check_runs} if name == "check-runs" else {
                    "statuses": []
                }
            case _, ["issues", number, *rest] if int(number) <= len(self.issues):
                return self._one_issue(method, int(number), "/".join(rest), fields)
        return NOT_FOUND

    def _issues(self, method, query, fields):
        if method == "POST":
            is_too_long = len(fields["title"]) > 256 or len(fields.get("body", "")) > 65_536
            return INVALID if is_too_long else (201, self.add_issue(**fields))
        found = [one for one in self.issues if query.get("state", "open") in ("all", one["state"])]
        found = [one for one in found if one["updated_at"] >= query.get("since", "")]
        order = "change" if query.get("sort") == "updated" else "number"
        return 200, sorted(
            found, key=lambda one: one[order], reverse=query.get("direction") != "asc"
        )

    def _open_pull(self, fields):
        if any(one["head"]["ref"] == fields["head"] for one in self.pulls):
            return INVALID
        number = self.add_issue(fields["title"], pull_request={})["number"]
        url = f"{self.url}/octo/demo/pull/{number}"
        self.pulls.append(
            fields
            | {
                "number": number,
                "html_url": url,
                "state": "open",
                "head": {"ref": fields["head"], "sha": "0" * 40},
            }
        )
        return 201, self.pulls[-1]

    def _one_issue(self, method, number, rest, fields):
        if not rest:
            return 200, self.edit(number, **fields) if method == "PATCH" else self.issues[
                number - 1
            ]
        route, _, removed = re.fullmatch(r"(?:dependencies/)?(\w+)(/(\d+))?", rest).groups()
        linked = self.links[route, number]
        if not self.has_link_routes:
            return NOT_FOUND
        if method == "GET":
            return 200, [self.issues[one - 1] for one in linked]
        wanted = int(removed or fields["sub_issue_id" if route == "sub_issues" else "issue_id"])
        other = next((one for one in self.issues if one["id"] == wanted), None)
        if other is None or (removed and other["number"] not in linked):
            return NOT_FOUND
        if not removed and other["number"] in linked:
            return INVALID
        (linked.remove if removed else linked.append)(other["number"])
        return 200 if removed else 201, other
