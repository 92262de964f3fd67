"""A project's cap on what one session may cost."""

from workspaces.errors import Refused
from workspaces.models import Session


def left(session: Session) -> float | None:
    """US dollars, or None when there is no cap. Refuses when nothing is left."""
    cap = session.task.project.spending_cap
    if cap is None:
        return None
    spent = Session.objects.values_list("cost", flat=True).get(pk=session.pk)
    if spent >= cap:
        raise Refused(reached(session))
    return cap - spent


def reached(session: Session) -> str:
    return (
        f"This session has reached the project's spending cap of "
        f"${session.task.project.spending_cap:,.2f}. Start a new session, or have an admin raise "
        "the cap and then retry."
    )
