"""`banto backup` and `banto restore`: the database and one node's disk, in one file."""
