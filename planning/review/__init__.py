"""Threads, verdicts, sign-off, and the feedback that goes between people and the agent."""
