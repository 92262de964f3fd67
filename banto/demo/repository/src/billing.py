"""Charging invoices."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Invoice:
    number: int
    cents: int
    state: str = "open"


def charge(invoice: Invoice, gateway: Callable[[int], bool]) -> None:
    invoice.state = "paid" if gateway(invoice.cents) else "cancelled"
