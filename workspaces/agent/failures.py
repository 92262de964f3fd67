"""What a person is told when a turn fails."""

from workspaces.limits import clip

NO_CREDENTIALS = (
    "The agent has no model credentials. Set ANTHROPIC_API_KEY where banto runs and restart it, "
    "or have an admin enter a key under Admin, Model credential. Then retry."
)
BAD_CREDENTIALS = (
    "The model provider rejected banto's API key. Correct ANTHROPIC_API_KEY where banto runs and "
    "restart it, or have an admin enter another under Admin, Model credential. Then retry."
)
USAGE_LIMIT = (
    "The model provider's usage limit has been reached. Wait until it resets, or raise it in "
    "the provider's console, then retry."
)
NO_CREDIT = "The model account has no credit left. Add some in the provider's console, then retry."
NO_GUARD = (
    "The turn was stopped because Claude Code could not reach banto's guard, so nothing ran. "
    "Check that no proxy or managed Claude Code policy blocks hooks to 127.0.0.1, then retry."
)
CONTEXT_FULL = (
    "This is more than the model can read at once, even in a fresh conversation. "
    "Send a shorter message."
)
UNEXPECTED = "banto hit an unexpected error in this turn. The server's log has the details."


def from_model_error(kind: str, said: str, *, has_credentials: bool) -> str:
    if kind == "authentication_failed":
        return BAD_CREDENTIALS if has_credentials else NO_CREDENTIALS
    if kind == "rate_limit":
        return USAGE_LIMIT
    if kind == "billing_error":
        return NO_CREDIT
    return f"The model could not answer: {clip(said, 500).rstrip('.')}. Retry in a moment."


def from_exit(stderr: str) -> str:
    said = f" It said: {clip(stderr.strip(), 500)}" if stderr.strip() else ""
    return f"Claude Code ended unexpectedly. Retry to go on.{said}"


def is_worth_retrying(kind: str, *, attempt: int, delay_ms: float) -> bool:
    """Left alone, the CLI retries a bad key or a usage limit for three minutes."""
    if kind == "authentication_failed":
        return attempt < 2  # one more try lets a key helper fetch a new key
    if kind == "rate_limit":
        return attempt < 3 and delay_ms < 10_000
    return True
