"""Sessions, and the runs that host the Claude Code CLI for them."""
