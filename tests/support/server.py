"""A real `banto serve`, in a sandbox of its own."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import psutil

from tests.support import sandbox
from tests.support.waiting import until

PASSWORD = "a long enough passphrase"


class Server:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.env = sandbox.environment(folder) | variables
        self.log_file = folder / "server.log"
        self.process = None
        self.port = 0
        self.serving = [sys.executable, "-m", "banto", "serve"]

    @property
    def log(self):
        return self.log_file.read_text()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def command(self, *args, **variables):
        return subprocess.run(
            [sys.executable, "-m", "banto", *args],
            env=self.env | variables,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def start(self):
        return self.launch().wait_until_ready()

    def launch(self):
        with self.log_file.open("w") as log:
            self.process = subprocess.Popen(
                [*self.serving, "--port", str(self.port)],
                env=self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        return self

    def wait_until_ready(self):
        until(lambda: "banto is ready" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.port = self.port or int(re.search(r"ready at http://127.0.0.1:(\d+)", self.log)[1])
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process is None or self.process.poll() is not None:
            return None
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def token_for(self, name):
        return self.command("token", name).stdout.splitlines()[-1]

    @contextmanager
    def signed_in(self):
        """An HTTP client with the cookies of mei's browser."""
        with httpx.Client(base_url=self.url) as browser:
            token = browser.get("/login/").cookies["csrftoken"]
            form = {"username": "mei", "password": PASSWORD, "csrfmiddlewaretoken": token}
            assert browser.post("/login/", data=form).is_redirect
            yield browser

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def connections(self):
        found = psutil.Process(self.process.pid).net_connections()
        return [one for one in found if one.raddr and one.laddr.port == self.port]

    def make_admin(self):
        """Gives the token of mei, who is made by the real commands."""
        arguments = ("createsuperuser", "--noinput", "--username", "mei", "--email", "")
        made = self.command(*arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        assert made.returncode == 0, made.stderr
        return self.token_for("mei")


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
