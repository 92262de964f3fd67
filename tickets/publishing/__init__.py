"""From a person's confirmation to issues and cards.

A tracker may have no idempotency key. So an issue is stored before it is sent, and one whose
answer never came is looked for, by the marker in its body, before it is ever sent again.
"""
