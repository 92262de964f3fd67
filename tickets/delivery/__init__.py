"""A task's changes: reading them, commenting on them, and getting them merged."""
