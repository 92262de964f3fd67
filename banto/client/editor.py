"""Starting the person's editor."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from banto.client.errors import Failure

WINDOWED = {
    *("code", "code-insiders", "codium", "cursor", "windsurf", "zed", "zeditor", "subl", "mate"),
    *("sublime_text", "atom", "gedit", "gnome-text-editor", "kate", "kwrite", "mousepad", "xed"),
    *("geany", "gvim", "mvim", "neovide", "bbedit", "idea", "pycharm", "webstorm", "goland"),
    *("notepad", "notepad++", "open", "xdg-open"),
}
IN_THE_TERMINAL = ("nano", "vim", "vi")


@dataclass(frozen=True)
class Editor:
    command: list[str]

    @property
    def has_a_window(self) -> bool:
        """An unknown editor is given the screen: a graphical one is no worse for it."""
        return Path(self.command[0]).stem.lower() in WINDOWED

    @property
    def waits(self) -> bool:
        """Whether its process lasts for as long as the file is open."""
        return not self.has_a_window or bool({"-w", "--wait"} & set(self.command))

    def start(self, path: Path) -> subprocess.Popen[bytes]:
        stream = subprocess.DEVNULL if self.has_a_window else None
        try:
            return subprocess.Popen(
                [shutil.which(self.command[0]) or self.command[0], *self.command[1:], str(path)],
                stdin=stream,
                stdout=stream,
                stderr=stream,
                start_new_session=self.has_a_window,
            )
        except OSError as error:
            raise Failure(
                f"{self.command[0]} could not be started: {error.strerror}. Set VISUAL or EDITOR."
            ) from None


def chosen() -> Editor:
    for name in ("VISUAL", "EDITOR"):
        if value := os.environ.get(name, "").strip():
            return Editor(_split(name, value))
    defaults = ["notepad"] if sys.platform == "win32" else ["code", *IN_THE_TERMINAL]
    if found := next(filter(shutil.which, defaults), None):
        return Editor([found])
    raise Failure("No editor was found. Set VISUAL or EDITOR.")


def _split(name: str, value: str) -> list[str]:
    words = value.split(" ")
    for count in range(len(words), 0, -1):  # A path with spaces is often left unquoted.
        program, rest = os.path.expanduser(" ".join(words[:count])), " ".join(words[count:])
        if shutil.which(program):
            return [program, *_words(name, rest)]
    return _words(name, value)


def _words(name: str, text: str) -> list[str]:
    try:
        return shlex.split(text.replace("\\", "\\\\") if sys.platform == "win32" else text)
    except ValueError as error:
        raise Failure(f"{name} cannot be read: {error}.") from None
