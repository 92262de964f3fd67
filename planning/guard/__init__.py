"""The guard that decides every tool call of a read-only workflow."""
