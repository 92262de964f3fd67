"""Pages and the fragments that keep them live."""
