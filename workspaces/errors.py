"""Why a request was refused. The message is for a person: it names the cause and the remedy."""

from workspaces.characters import repaired


class Refused(Exception):
    status = 422

    def __str__(self) -> str:
        """It may quote a file's name or a program's output, and must be fit to show and store."""
        return repaired(super().__str__())


class NotSignedIn(Refused):
    status = 401


class Forbidden(Refused):
    status = 403


class NotFound(Refused):
    status = 404


class Deleted(NotFound):
    """For a member. A page that is still open on the task goes to `board_url`."""

    def __init__(self, board_url: str) -> None:
        super().__init__("This task has been deleted. A developer can restore it from the board.")
        self.board_url = board_url


class Conflict(Refused):
    status = 409


class TooLarge(Refused):
    status = 413
