import pytest

from tests.support import turns
from tests.support.api import LocalApi
from tests.support.reviews import Reader


@pytest.fixture
def tomas(api, task):
    """The developer who owns the task's plan."""
    api.put(f"/tasks/{task.pk}/plan", {"content": turns.PLAN})
    return Reader(api, task.pk)


@pytest.fixture
def aiko(tomas, reviewer, task):
    return Reader(LocalApi(reviewer), task.pk)


@pytest.fixture
def mei(tomas, admin, task):
    return Reader(LocalApi(admin), task.pk)
