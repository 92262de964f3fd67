"""Markdown in GitHub's dialect, for plans, chat and descriptions."""

from workspaces.markdown.parser import blocks, lines_of, render

__all__ = ["blocks", "lines_of", "render"]
