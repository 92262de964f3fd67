from workspaces.agent import credentials
from workspaces.api.base import Schema, new_router
from workspaces.views.http import Request

router = new_router("credential")


class KeyIn(Schema):
    api_key: str


class CredentialOut(Schema):
    name: str | None


@router.get("/credential", response=CredentialOut)
def get_credential(request: Request) -> CredentialOut:
    return CredentialOut(name=credentials.for_new_sessions() or None)


@router.put("/credential", response=CredentialOut)
def store_key(request: Request, body: KeyIn) -> CredentialOut:
    credentials.store(body.api_key, by=request.user)
    return get_credential(request)


@router.delete("/credential", response=CredentialOut)
def forget_key(request: Request) -> CredentialOut:
    credentials.forget(by=request.user)
    return get_credential(request)
