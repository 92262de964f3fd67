"""The Plan and Explore workflows."""
