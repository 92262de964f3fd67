"""A project's settings for sessions that run commands. Changing them is running commands."""

import json
import re
from collections.abc import Mapping, Sequence

from workspaces import access, crypto, files, limits
from workspaces.errors import Refused
from workspaces.models import AllowRule, Project, User

MOST_FILES = 100
# These would switch the hooks off, or be taken for banto's own.
RESERVED = re.compile(r"BANTO_.*|CLAUDE_CODE_(SIMPLE|SAFE_MODE)")


def update(
    project: Project,
    *,
    by: User,
    setup_script: str | None = None,
    files_to_copy: Sequence[str] | None = None,
    variables: Mapping[str, str | None] | None = None,
) -> None:
    """`variables` are set, or with None removed. Those that are not named stay."""
    access.require_trusted(by, project)
    if setup_script is not None:
        project.setup_script = limits.Limit("A script", 64 * limits.KIB).check(setup_script).strip()
    if files_to_copy is not None:
        lines = (
            limits.one_line(path, "A path", longest=500, required=False) for path in files_to_copy
        )
        project.files_to_copy = list(
            dict.fromkeys(files.clean_path(line) for line in lines if line)
        )
        if len(project.files_to_copy) > MOST_FILES:
            raise Refused(
                f"At most {MOST_FILES} files can be copied. Let the script make the rest."
            )
    if variables:
        project.encrypted_variables = crypto.encrypt(_merged(project, variables))
    project.save(update_fields=["setup_script", "files_to_copy", "encrypted_variables"])


def add_rule(project: Project, *, by: User, rule: str) -> AllowRule:
    access.require_trusted(by, project)
    rule = limits.one_line(rule, "A rule", longest=2000)
    if not re.fullmatch(r"([A-Z]|mcp__)[\w-]*(\(.+\))?", rule):
        raise Refused(
            "Write a rule as a tool's name, or as Bash(npm test *) or WebFetch(domain:example.com)."
        )
    known = project.allow_rules.filter(session=None, rule=rule).first()
    return known or project.allow_rules.create(rule=rule, created_by=by)


def remove_rule(project: Project, rule_id: int, *, by: User) -> None:
    access.require_trusted(by, project)
    access.one(project.allow_rules.all(), rule_id).delete()


def variable_names(project: Project) -> list[str]:
    return sorted(_readable(project))


def _merged(project: Project, changes: Mapping[str, str | None]) -> str:
    for name, value in changes.items():
        if not re.fullmatch(r"[A-Za-z_]\w{0,99}", name, re.ASCII) or RESERVED.fullmatch(name):
            raise Refused(f"“{name[:100]}” cannot be the name of a variable here.")
        limits.Limit("A variable", 32 * limits.KIB).check(value or "")
    merged = {
        name: value
        for name, value in {**_readable(project), **changes}.items()
        if value is not None
    }
    return limits.Limit("All the variables", 128 * limits.KIB).check(json.dumps(merged))


def _readable(project: Project) -> dict[str, str]:
    """After the secret key has changed they are lost, and must not keep new ones from being set."""
    try:
        return project.variables
    except Refused:
        return {}
