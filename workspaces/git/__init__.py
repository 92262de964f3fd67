"""Everything banto does with git. Plain functions over paths, with no models."""
