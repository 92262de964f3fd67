"""`banto chat`."""
