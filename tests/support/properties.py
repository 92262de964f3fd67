"""Property tests that try the same examples on every run, and keep nothing between runs."""

import os

from hypothesis import HealthCheck, settings
from hypothesis.configuration import set_hypothesis_home_dir

set_hypothesis_home_dir(os.path.join(os.environ["HOME"], ".hypothesis"))


def seeded(examples):
    """PYTEST_THOROUGH=20 tries twenty times as many."""
    return settings(
        max_examples=examples * int(os.environ.get("PYTEST_THOROUGH", "1")),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
