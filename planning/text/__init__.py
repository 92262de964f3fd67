"""Pure functions over a plan's text. Nothing here knows about Django."""
