"""Real PostgreSQL, Redis and nginx servers on loopback, each with its own folder and port."""

import atexit
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
import redis

from tests.support import private_remote, sandbox
from tests.support.waiting import until

# Debian keeps these servers' programs off an ordinary user's PATH.
ELSEWHERE = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), Path("/usr/sbin")]


def program(name, *, package):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, ELSEWHERE)]))
    assert found, f"This test needs {name}. On Debian: apt-get install {package}"
    return found


def free_port():
    """Below the range that the kernel hands out, so that it stays free over a restart."""
    while True:
        port = 10_000 + secrets.randbelow(20_000)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


class Service:
    stop_signal = signal.SIGTERM
    user = None

    def __init__(self):
        # Not under pytest's folder, which another user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="banto-service-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self.port = free_port()
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        log_file = self.folder / "log"
        with log_file.open("a") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=log, stderr=log
            )
        until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log_file.read_text()
        return self

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(30)


class Postgres(Service):
    stop_signal = signal.SIGINT  # ends its connections instead of waiting for them
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    PASSWORD = "a-database-password"

    def command(self):
        if not (self.folder / "data").exists():
            initdb = [program("initdb", package="postgresql"), "-D", "data", "-U", "banto"]
            subprocess.run(
                [*initdb, "--auth=trust", "--no-sync", "--locale=C.UTF-8"],
                cwd=self.folder,
                user=self.user,
                check=True,
                capture_output=True,
            )
        server = program("postgres", package="postgresql")
        return [server, "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def url(self, name="postgres"):
        return f"postgres://banto:{self.PASSWORD}@127.0.0.1:{self.port}/{name}"

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def create(self, *, like=None):
        """The address of a new database: empty, or a copy of the one at the address `like`."""
        name, template = f"banto_{secrets.token_hex(4)}", (like or "template0").split("/")[-1]
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


class Redis(Service):
    """It saves nothing, so a restart loses every queued job."""

    PASSWORD = "a-redis-password"

    @property
    def url(self):
        return f"redis://:{self.PASSWORD}@127.0.0.1:{self.port}/0"

    def command(self):
        server = program("redis-server", package="redis-server")
        address = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [server, *address, "--save", "", "--requirepass", self.PASSWORD]

    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()


class Nginx(Service):
    """The manual's example, with TLS, and cutting what has been quiet for five seconds."""

    def __init__(self, upstream_port):
        super().__init__()
        self.upstream_port, self.url = upstream_port, f"https://127.0.0.1:{self.port}"

    def command(self):
        self.folder.chmod(0o755)  # Under root, its workers are another user.
        pem = private_remote.certificate(self.folder / "certificate.pem")
        example = (sandbox.ROOT / "docs/proxies/nginx.conf").read_text()
        for pattern, ours in [
            ("listen 443", f"listen 127.0.0.1:{self.port}"),
            (":8000", f":{self.upstream_port}"),
            (r"/etc/ssl/\S+pem", str(pem)),
            # For sockets alone: on a busy machine, signing in can take as long.
            (
                r"(?s)location / (.*?proxy_read_timeout )\w+;.*?}",
                r"keepalive_timeout 5s; \g<0> location /ws/ \g<1>5s; }",
            ),
        ]:
            example, found = re.subn(pattern, ours, example)
            assert found, pattern
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        whole = f"daemon off; pid pid; events {{}} http {{ access_log off; {paths}\n{example} }}"
        (self.folder / "nginx.conf").write_text(whole)
        server = program("nginx", package="nginx-light")
        return [server, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


def for_this_process():
    """banto's variables for a PostgreSQL and a Redis that last until the tests end."""
    started = ExitStack()
    atexit.register(started.close)
    postgres, broker = started.enter_context(Postgres()), started.enter_context(Redis())
    return {"BANTO_DATABASE_URL": postgres.create(), "BANTO_REDIS_URL": broker.url}
