"""Markdown in GitHub's dialect, for plans, chat and descriptions."""

from workspaces.markdown.parser import lines_of, parse, render

__all__ = ["lines_of", "parse", "render"]
