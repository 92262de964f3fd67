"""Measure banto against its speed targets, each beside its floor. See docs/performance.md."""

import argparse
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import django

ROWS = ("board", "plan", "weight", "change", "guard", "agents", "idle", "growth", "long_plan")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; default all")
    parser.add_argument("--samples", type=int, default=15, help="loads of each page; default 15")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row called {', '.join(sorted(unknown))}")

    # These settings first cut the process off from the machine's keys and logins.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.benchmarks import report
    from tests.benchmarks.bench import Bench

    figures = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Bench(Path(folder).resolve(), samples=options.samples) as bench,
    ):
        print(report.machine(bench.browser), end="\n\n")
        print(report.HEADER)
        for name in options.rows or ROWS:
            for figure in import_module(f"tests.benchmarks.rows.{name}").measure(bench):
                figures.append(figure)
                print(figure, flush=True)
    return any(figure.holds is False for figure in figures)


if __name__ == "__main__":
    sys.exit(main())
