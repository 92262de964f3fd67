"""A person's own machine: its HOME, a stand-in editor, and programs in a real terminal."""

import json
import os
import pty
import re
import subprocess
import sys
import termios
import threading
from contextlib import suppress

from tests.support import sandbox
from tests.support.waiting import until

BANTO = (sys.executable, "-m", "banto")
# It notes how it was started, and then saves each of the test's replacements.
EDITOR = """\
import json, os, sys
from pathlib import Path
home, path = Path.home(), Path(sys.argv[-1])
seen = {"arguments": sys.argv[1:], "has_terminal": os.isatty(0), "text": path.read_text()}
(home / "seen.part").write_text(json.dumps(seen))
(home / "seen.part").rename(home / "seen.json")
if os.isatty(0):
    old, new = input("Replace what? ").split(">")
    path.write_text(seen["text"].replace(old, new))
"""


class Machine:
    def __init__(self, folder, **variables):
        self.folder, self.home = folder, folder / "home"
        self.env = sandbox.environment(folder) | {"TERM": "xterm-256color"} | variables

    def run(self, *arguments, expect=0, stdin="", cwd=None):
        options = {"env": self.env, "cwd": cwd or self.folder, "input": stdin, "timeout": 120}
        done = subprocess.run([*BANTO, *arguments], capture_output=True, text=True, **options)
        assert (done.returncode, "Traceback" in done.stderr) == (expect, False), done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def open(self, *command, cwd=None):
        return Console(command, self.env, cwd or self.folder)

    def install_editor(self, name):
        path = self.folder / "my tools" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!{sys.executable}\n{EDITOR}")
        path.chmod(0o700)
        self.env["EDITOR"] = f"{path} --title 'a plan'"

    def editor_saw(self):
        until((self.home / "seen.json").exists)
        return json.loads((self.home / "seen.json").read_text())


class Screen:
    """What a program has drawn, which a subclass gathers in `output`."""

    @property
    def letters(self):
        """With no escapes or spaces, since interfaces draw gaps by moving the cursor."""
        return re.sub(r"\x1b\[[\d;?<>]*[A-Za-z]|\s", "", self.output.decode(errors="replace"))

    def wait_for(self, text):
        with suppress(AssertionError):
            until(lambda: text.replace(" ", "") in self.letters, timeout=45)
        assert text.replace(" ", "") in self.letters, ascii(self.letters.replace("─", "")[-1500:])


class Console(Screen):
    def __init__(self, command, env, cwd):
        self.terminal, inner = pty.openpty()
        termios.tcsetwinsize(inner, (40, 160))
        login = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
        self.process = subprocess.Popen(
            [sys.executable, "-c", login, *command], env=env, cwd=cwd, stdin=inner
        )
        os.close(inner)
        self.output, self.reader = bytearray(), threading.Thread(target=self._read)
        self.reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self.reader.join()
        os.close(self.terminal)
        assert "Traceback" not in self.letters, self.output.decode(errors="replace")

    def _read(self):
        with suppress(OSError):
            while data := os.read(self.terminal, 65536):
                self.output += data
                if b"\x1b[6n" in data:  # It asks where the cursor is.
                    self.type("\x1b[1;1R")

    def type(self, keys):
        os.write(self.terminal, keys.encode())
