"""A GitHub on loopback that fails on request. Its issue ids differ from its numbers."""

from tests.support.github.server import LOSE_ANSWER, TOKEN, FakeGitHub

__all__ = ["LOSE_ANSWER", "TOKEN", "FakeGitHub"]
