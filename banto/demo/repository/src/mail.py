"""What customers are told."""


def receipt(number: int, cents: int) -> str:
    return f"Invoice {number} is paid: ${cents / 100:.2f}. Thank you."


def cancellation(number: int) -> str:
    return f"Your card was declined for invoice {number}, so your subscription has ended."
