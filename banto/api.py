"""The JSON API: who may call it, and the one shape of its errors."""

from importlib.metadata import version
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse, RawPostDataException
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.parser import Parser
from ninja.security import HttpBearer, SessionAuth

from banto import search
from planning.api import conversations, history, plans, reviews, threads
from tickets.api import changes, issues, tickets
from workspaces import json_input
from workspaces.api import commands, credentials, inbox, people, projects, sessions, tasks
from workspaces.errors import Refused
from workspaces.models import ApiToken, User

ERRORS = {
    401: "No valid token or sign-in",
    403: "The caller lacks the right",
    404: "There is no such thing, or the caller has no access to it",
    409: "Its present state does not allow this",
    413: "Over a limit",
    422: "Not valid",
}
ERROR = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
MOST_PROBLEMS = 10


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


class BoundedParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        body = json_input.read(request.body, "The request's body")
        json_input.require_storable(body, "The request's body")
        return body


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Any route can refuse, since the functions behind it raise `Refused`."""
        described = super().get_openapi_schema(**options)
        described["components"]["schemas"]["Error"] = ERROR
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        errors = {code: {"description": why, "content": content} for code, why in ERRORS.items()}
        for operations in described["paths"].values():
            for operation in operations.values():
                operation["responses"] |= errors
        return described


api = Api(
    title="banto",
    version=version("banto"),
    urls_namespace="api",
    auth=[Token(), Browser()],
    parser=BoundedParser(),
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
    if isinstance(cause := exception.__cause__, Refused):  # Ninja wraps what the parser raises.
        return error(str(cause), cause.status)
    return error(str(exception), exception.status_code)


def wrong_encoding(request: HttpRequest, exception: object) -> HttpResponse:
    return error("Send the body as JSON, or a file as well-formed multipart/form-data.", 422)


api.add_exception_handler(MultiPartParserError, wrong_encoding)
api.add_exception_handler(RawPostDataException, wrong_encoding)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, exception: ValidationError) -> HttpResponse:
    first = exception.errors[:MOST_PROBLEMS]
    problems = (f"{str(problem['loc'][-1])[:100]}: {problem['msg']}" for problem in first)
    return error("; ".join(problems), 422)
