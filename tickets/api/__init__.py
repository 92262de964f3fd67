"""The JSON routes for tickets and issues."""
