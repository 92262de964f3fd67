"""From a final plan to issues in a tracker and cards on the board."""
