"""The checks of `banto doctor`. Each says what it found, or raises `Refused` with a remedy."""
