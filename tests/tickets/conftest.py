import pytest

from tests.support.tickets import Tickets


@pytest.fixture
def tickets(api, task, final_plan):
    """Two, outlined from a final plan. The first blocks the second."""
    tickets = Tickets(api, task.pk)
    tickets.post("outline")
    return tickets


@pytest.fixture
def plain(github, tickets):
    """The same for GitHub, with no parent issue."""
    return tickets.without_parent()
