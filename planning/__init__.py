"""Plans and their revisions, the read-only workflows, and the guard that enforces them."""
