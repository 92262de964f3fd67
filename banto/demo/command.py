"""Starting the demo, in a folder and an environment of its own."""

import os
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from banto.demo import model, script

# Nothing else is kept, so no key, token, database or mail server of the person's can be reached.
KEPT = ("PATH", "LANG", "LC_ALL", "TERM", "TMPDIR", "TZ", "USER", "LOGNAME")
MARK = ".banto-demo"


def main(arguments: list[str]) -> None:
    parser = ArgumentParser(prog="banto demo", description="Try banto with no key and no network.")
    parser.add_argument("--port", default=8800, type=int, help="default: 8800; 0 picks one")
    parser.add_argument(
        "--dir",
        type=Path,
        default=platformdirs.user_data_path("banto-demo"),
        help="where its data is kept",
    )
    parser.add_argument("--reset", action="store_true", help="start again from the sample data")
    options = parser.parse_args(arguments)
    folder = options.dir.expanduser().resolve()
    if not shutil.which("git"):
        sys.exit("banto needs git. Install it and start again.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (folder / MARK).exists():
            sys.exit(f"{folder} holds something else. Give --dir an empty folder.")
        (folder / MARK).touch()
        with FileLock(folder / "running.lock", blocking=False):
            if options.reset or not (folder / "data/seeded").exists():
                for name in ("data", "home", "billing"):
                    shutil.rmtree(folder / name, ignore_errors=True)
            _serve(folder, options.port)
    except Timeout:
        sys.exit(f"The demo in {folder} is running already.")
    except OSError as error:
        sys.exit(f"Cannot use {folder}: {error.strerror}. Choose another with --dir.")


def _serve(folder: Path, port: int) -> None:
    home, repository, outside = folder / "home", folder / "billing", dict(os.environ)
    home.mkdir(exist_ok=True)
    if not (home / ".claude.json").exists():
        (home / ".claude.json").write_text(model.first_run_done(str(repository)))
    with model.Model(script.answer) as scripted:
        os.environ.clear()
        os.environ.update({name: outside[name] for name in KEPT if name in outside}, **scripted.env)
        os.environ.update(
            HOME=str(home),
            BANTO_DATA_DIR=str(folder / "data"),
            DJANGO_SETTINGS_MODULE="banto.demo.settings",
        )
        import django

        django.setup()
        from banto.demo.serving import Command

        Command(repository).run_from_argv(["banto", "demo", f"--port={port}"])
