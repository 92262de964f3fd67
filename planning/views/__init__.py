"""The planning view and its fragments."""
