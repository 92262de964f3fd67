from tickets.models.delivery import Delivery, LineComment, PullRequest
from tickets.models.issues import Issue, Watch
from tickets.models.tickets import Amendment, Publication, Ticket

__all__ = [
    "Amendment",
    "Delivery",
    "Issue",
    "LineComment",
    "Publication",
    "PullRequest",
    "Ticket",
    "Watch",
]
