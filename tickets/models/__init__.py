from tickets.models.issues import Issue, PullRequest, Watch
from tickets.models.tickets import Amendment, Publication, Ticket

__all__ = ["Amendment", "Issue", "Publication", "PullRequest", "Ticket", "Watch"]
