"""Claude Code's own interface, in a pseudo-terminal that any node's pages can watch."""
