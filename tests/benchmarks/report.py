"""Figures, as the rows of a markdown table."""

import math
import platform
import re
from dataclasses import dataclass
from pathlib import Path

import psutil

HEADER = "| Work | Target | Measured | Floor | |\n|---|---|---|---|---|"


@dataclass
class Figure:
    """One with no target is there for comparison."""

    work: str
    measured: str
    floor: str = ""
    target: str = ""
    holds: bool | None = None

    def __str__(self):
        verdict = {True: "held", False: "**missed**", None: ""}[self.holds]
        return f"| {self.work} | {self.target} | {self.measured} | {self.floor} | {verdict} |"


def ms(value):
    return f"{value:,.{1 if value < 20 else 0}f} ms"


def against(work, value, floor, floor_name, *, times=None):
    """A time that may be at most so many times its floor."""
    figure = Figure(work, f"{ms(value)}, {value / floor:.2f}×", f"{ms(floor)}, {floor_name}")
    if times:
        figure.target, figure.holds = f"≤ {times}×", value <= times * floor
    return figure


def within(work, value, floor, floor_name, *, most):
    return Figure(work, ms(value), f"{ms(floor)}, {floor_name}", f"≤ {most} ms", value <= most)


def p95(values):
    return sorted(values)[math.ceil(0.95 * len(values)) - 1] if values else math.nan


def machine(browser):
    facts = Path("/proc/cpuinfo")
    named = facts.exists() and re.search(r"model name\s*: (.+)", facts.read_text())
    return (
        f"{psutil.cpu_count()} cores of {named[1] if named else platform.machine()}, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, Chromium {browser.version}. "
        f"Load average at the start: {psutil.getloadavg()[0]:.1f}."
    )
