from ninja import Status

from workspaces import access, commands
from workspaces.api.base import Schema, new_router
from workspaces.models import Project
from workspaces.views.http import Request

router = new_router("commands")


class CommandChanges(Schema):
    setup_script: str | None = None
    files_to_copy: list[str] | None = None
    variables: dict[str, str | None] | None = None


class RuleIn(Schema):
    rule: str


class RuleOut(Schema):
    id: int
    rule: str


class CommandsOut(Schema):
    setup_script: str
    files_to_copy: list[str]
    variable_names: list[str]
    allow_rules: list[RuleOut]


def show(project: Project) -> CommandsOut:
    return CommandsOut(
        setup_script=project.setup_script,
        files_to_copy=project.files_to_copy,
        variable_names=commands.variable_names(project),
        allow_rules=[
            RuleOut(id=one.pk, rule=one.rule) for one in project.allow_rules.filter(session=None)
        ],
    )


@router.get("/projects/{int:id}/commands", response=CommandsOut)
def get_commands(request: Request, id: int) -> CommandsOut:
    project = access.get_project(request.user, id)
    access.require_trusted(request.user, project)
    return show(project)


@router.patch("/projects/{int:id}/commands", response=CommandsOut)
def update_commands(request: Request, id: int, body: CommandChanges) -> CommandsOut:
    project = access.get_project(request.user, id)
    commands.update(project, by=request.user, **body.changes())
    return show(project)


@router.post("/projects/{int:id}/allow-rules", response={201: RuleOut})
def add_rule(request: Request, id: int, body: RuleIn) -> Status[RuleOut]:
    made = commands.add_rule(access.get_project(request.user, id), by=request.user, rule=body.rule)
    return Status(201, RuleOut(id=made.pk, rule=made.rule))


@router.delete("/projects/{int:id}/allow-rules/{int:ruleId}", response={204: None})
def remove_rule(request: Request, id: int, ruleId: int) -> Status[None]:
    commands.remove_rule(access.get_project(request.user, id), ruleId, by=request.user)
    return Status(204, None)
