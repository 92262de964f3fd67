"""An environment built from nothing, so that no test can reach a real login, key or token."""

import atexit
import os
import shutil
import signal
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Where the tests' own tools are. No process of banto's is given these.
KEPT = (
    "PYTEST_",
    "PLAYWRIGHT_BROWSERS_PATH",
    "CHROMIUM",
    "SCREENSHOTS",
    "GITHUB_OPENAPI",
    "TERM",
    "COLUMNS",
)
# Nothing listens on the discard port, so a test that forgets its stand-in fails at once.
NOWHERE = "http://127.0.0.1:9"
# What pip and npm need to find their registries, as it was before the sandbox was entered.
INSTALLERS = (
    "HOME",
    "PIP_",
    "NPM_",
    "npm_",
    "NODE_EXTRA_CA",
    "SSL_CERT",
    "REQUESTS_CA",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
)
CARRIED = "PYTEST_INSTALLER_"


def for_installing() -> dict[str, str]:
    """For pip and npm alone. Neither banto nor the CLI is ever run in it."""
    carried = {n.removeprefix(CARRIED): v for n, v in os.environ.items() if n.startswith(CARRIED)}
    return carried | {"PATH": os.environ["PATH"]}


def environment(folder: Path) -> dict[str, str]:
    home = folder / "home"
    home.mkdir(parents=True, exist_ok=True)
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "ANTHROPIC_BASE_URL": NOWHERE,
        "GIT_CONFIG_NOSYSTEM": "1",
        "BANTO_DATA_DIR": str(folder / "data"),
        "BANTO_GITHUB_API_URL": NOWHERE,
    }


def enter():
    folder = Path(tempfile.mkdtemp(prefix="banto-tests-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    kept = {name: value for name, value in os.environ.items() if name.startswith(KEPT)}
    carried = {CARRIED + n: v for n, v in os.environ.items() if n.startswith(INSTALLERS)}
    fresh = environment(folder) | carried | kept | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    os.environ.clear()
    os.environ.update(fresh)
    # A shell starts a background job with Ctrl+C ignored, which the servers would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
