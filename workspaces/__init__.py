"""People, projects, tasks, their worktrees, and the agent sessions that run in them."""
