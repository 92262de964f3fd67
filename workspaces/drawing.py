"""Look-ups that the parts of one page share.

The header, tabs and panels come from different apps, and each asks for the task's plan and
sessions. While a page is drawn they get one answer. At any other time nothing is remembered.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Answer = TypeVar("Answer")

_answers: ContextVar[dict[object, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def page() -> Iterator[None]:
    """Nothing inside may change what a `shared` function reads."""
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


def shared(look_up: Callable[[*Arguments], Answer]) -> Callable[[*Arguments], Answer]:
    @wraps(look_up)
    def remembering(*arguments: *Arguments) -> Answer:
        answers: dict[object, Answer] | None = _answers.get()
        if answers is None:
            return look_up(*arguments)
        if (key := (look_up, arguments)) not in answers:
            answers[key] = look_up(*arguments)
        return answers[key]

    return remembering
