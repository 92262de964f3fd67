from datetime import date, datetime
from typing import Any

from ninja import Query, Status

from workspaces import access, accounts, crypto, links, members
from workspaces.api.base import Page, Paging, Schema, new_router
from workspaces.models import AccessLink, ApiToken, Role, User
from workspaces.views.http import Request

router = new_router("people")


class ProfileChanges(Schema):
    full_name: str | None = None
    email: str | None = None
    wants_email: bool | None = None
    github_token: str | None = None


class ProfileOut(Schema):
    id: int
    username: str
    full_name: str | None
    email: str | None
    wants_email: bool
    has_github_token: bool
    is_admin: bool
    may_run_commands: bool


class TokenIn(Schema):
    name: str


class TokenOut(Schema):
    id: int
    name: str
    created_at: datetime
    used_on: date | None
    token: str | None


class MemberIn(Schema):
    username: str
    role: Role


class MemberOut(Schema):
    id: int
    username: str
    role: str


class InvitationIn(Schema):
    role: Role
    note: str = ""


class LinkOut(Schema):
    id: int
    role: str | None
    note: str | None
    expires_at: datetime
    url: str | None


def show_profile(user: User) -> ProfileOut:
    return ProfileOut(
        id=user.pk,
        username=user.username,
        full_name=user.get_full_name() or None,
        email=user.email or None,
        wants_email=user.wants_email,
        has_github_token=bool(user.encrypted_github_token),
        is_admin=user.is_superuser,
        may_run_commands=user.can_run_commands,
    )


def show_token(row: ApiToken, token: str | None = None) -> TokenOut:
    return TokenOut(
        id=row.pk, name=row.name, created_at=row.created_at, used_on=row.used_on, token=token
    )


def show_link(link: AccessLink, url: str | None = None) -> LinkOut:
    role, note = link.role or None, link.note or None
    return LinkOut(id=link.pk, role=role, note=note, expires_at=link.expires_at, url=url)


@router.get("/me", response=ProfileOut)
def get_profile(request: Request) -> ProfileOut:
    return show_profile(request.user)


@router.patch("/me", response=ProfileOut)
def update_profile(request: Request, body: ProfileChanges) -> ProfileOut:
    accounts.update_profile(request.user, **body.model_dump())
    return show_profile(request.user)


@router.get("/me/tokens", response=Page[TokenOut])
def list_tokens(request: Request, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(request.user.api_tokens.all(), show_token)


@router.post("/me/tokens", response={201: TokenOut})
def issue_token(request: Request, body: TokenIn) -> Status[TokenOut]:
    token = accounts.issue_token(request.user, body.name)
    return Status(201, show_token(ApiToken.objects.get(digest=crypto.digest(token)), token))


@router.delete("/me/tokens/{int:id}", response={204: None})
def revoke_token(request: Request, id: int) -> Status[None]:
    accounts.revoke_token(request.user, id)
    return Status(204, None)


@router.post("/users/{int:id}/password-reset", response={201: LinkOut})
def reset_password(request: Request, id: int) -> Status[LinkOut]:
    access.require_admin(request.user)
    return Status(201, show_link(*links.reset(access.one(User.objects.all(), id), by=request.user)))


@router.get("/projects/{int:id}/members", response=Page[MemberOut])
def list_members(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    project = access.get_project(request.user, id)
    roles = dict(project.memberships.values_list("user", "role"))

    def show(user: User) -> MemberOut:
        role = "admin" if user.is_superuser else roles[user.pk]
        return MemberOut(id=user.pk, username=user.username, role=role)

    return paging.of(access.people_in(project), show)


@router.post("/projects/{int:id}/members", response=MemberOut)
def set_member(request: Request, id: int, body: MemberIn) -> MemberOut:
    project = access.get_project(request.user, id)
    membership = members.set_role(project, by=request.user, **body.model_dump())
    return MemberOut(id=membership.user_id, username=membership.user.username, role=membership.role)


@router.delete("/projects/{int:id}/members/{int:userId}", response={204: None})
def remove_member(request: Request, id: int, userId: int) -> Status[None]:
    members.remove(access.get_project(request.user, id), userId, by=request.user)
    return Status(204, None)


@router.get("/projects/{int:id}/invitations", response=Page[LinkOut])
def list_invitations(request: Request, id: int, paging: Query[Paging]) -> dict[str, Any]:
    project = access.get_project(request.user, id)
    access.require_admin(request.user)
    return paging.of(links.open_invitations(project), show_link)


@router.post("/projects/{int:id}/invitations", response={201: LinkOut})
def invite(request: Request, id: int, body: InvitationIn) -> Status[LinkOut]:
    project = access.get_project(request.user, id)
    return Status(201, show_link(*links.invite(project, by=request.user, **body.model_dump())))


@router.delete("/projects/{int:id}/invitations/{int:linkId}", response={204: None})
def revoke_invitation(request: Request, id: int, linkId: int) -> Status[None]:
    links.revoke(access.get_project(request.user, id), linkId, by=request.user)
    return Status(204, None)
