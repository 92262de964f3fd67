"""The JSON routes for plans, their history and their reviews."""
