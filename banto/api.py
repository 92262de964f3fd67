"""The JSON API: who may call it, and the one shape of its errors."""

from importlib.metadata import version

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer, SessionAuth

from banto import search
from planning.api import conversations, history, plans, reviews, threads
from tickets.api import changes, issues, tickets
from workspaces.api import commands, credentials, inbox, people, projects, sessions, tasks
from workspaces.errors import Refused
from workspaces.models import ApiToken, User


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := ApiToken.user_for(token):
            request.user = user
        return user


class Browser(SessionAuth):
    def __call__(self, request: HttpRequest) -> object:
        # Someone who is not signed in is told so, not that a CSRF token is missing.
        if "Authorization" in request.headers or not request.user.is_authenticated:
            return None
        return super().__call__(request)


api = NinjaAPI(
    title="banto",
    version=version("banto"),
    urls_namespace="api",
    auth=[Token(), Browser()],
    docs_url=None,  # Ninja's page loads from a CDN.
)
for module in (
    people,
    credentials,
    inbox,
    search,
    projects,
    commands,
    tasks,
    sessions,
    plans,
    history,
    threads,
    reviews,
    conversations,
    tickets,
    issues,
    changes,
):
    api.add_router("", module.router)


def error(detail: str, status: int) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status)


@api.exception_handler(Refused)
def refused(request: HttpRequest, exception: Refused) -> HttpResponse:
    return error(str(exception), exception.status)


@api.exception_handler(AuthenticationError)
def not_signed_in(request: HttpRequest, exception: AuthenticationError) -> HttpResponse:
    return error("Send `Authorization: Bearer TOKEN`. `banto token USERNAME` makes one.", 401)


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, exception: HttpError) -> HttpResponse:
    if exception.status_code == 400:
        return error("The request's body is not valid JSON.", 422)
    return error(str(exception), exception.status_code)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, exception: ValidationError) -> HttpResponse:
    problems = (f"{problem['loc'][-1]}: {problem['msg']}" for problem in exception.errors)
    return error("; ".join(problems), 422)
