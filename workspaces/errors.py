"""Why a request was refused. The message is for a person: it names the cause and the remedy."""


class Refused(Exception):
    status = 422


class Forbidden(Refused):
    status = 403


class NotFound(Refused):
    status = 404


class Conflict(Refused):
    status = 409


class TooLarge(Refused):
    status = 413
