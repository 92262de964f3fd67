"""The commands that talk to a server over its API. They load no Django, so they start at once."""
