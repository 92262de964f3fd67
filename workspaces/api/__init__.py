"""The JSON routes for projects, tasks and sessions."""
