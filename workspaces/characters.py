"""The characters that PostgreSQL, or UTF-8 itself, cannot hold."""


def repaired(text: str) -> str:
    """With a stand-in for each NUL, and for each half of a surrogate pair."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()
