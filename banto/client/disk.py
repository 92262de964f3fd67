"""Files on the person's own machine."""

import os
import tempfile
from pathlib import Path


def replace(path: Path, text: str) -> None:
    """All at once, and through a link if it is one. A new file is private."""
    path = path.resolve()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".banto-")
    try:
        with open(descriptor, "w", encoding="utf-8", newline="") as file:
            file.write(text)
        if path.exists():
            os.chmod(draft, path.stat().st_mode)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
