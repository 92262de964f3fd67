from enum import IntEnum


class Code(IntEnum):
    """Exit codes. docs/command-line.md lists them."""

    FAILED = 1
    USAGE = 2
    NOT_ALLOWED = 3
    NOT_FOUND = 4
    CONFLICT = 5
    UNREACHABLE = 6


class Failure(Exception):
    def __init__(self, message: str, code: Code = Code.FAILED) -> None:
        super().__init__(message)
        self.code = code
