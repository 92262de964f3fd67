"""Pure functions over a plan's text and an issue's."""
