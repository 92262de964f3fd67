"""Stands between banto and what it starts. Run as a script, so it imports nothing of banto's.

The SDK can only add to the server's environment, and a command can leave its process group. This
starts the program with no secret of banto's, and ends all that it started when it ends, when it is
told to with SIGTERM, or when banto is gone.
"""

import ctypes
import fcntl
import os
import signal
import sys
import termios
import time
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NoReturn

# Never all of CLAUDE_CODE_*: CLAUDE_CODE_SIMPLE and CLAUDE_CODE_SAFE_MODE switch hooks off.
ALLOWED = (
    *("PATH", "HOME", "USER", "LOGNAME", "LANG", "TMPDIR", "PWD", "CLAUDE_CONFIG_DIR"),
    *("ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_SKIP_*_AUTH"),
    *("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"),
    *("AWS_*", "CLOUD_ML_REGION", "VERTEX_REGION_*"),
    *("GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_PROJECT"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
    *("NODE_EXTRA_CA_CERTS", "DISABLE_AUTOUPDATER", "CLAUDE_CODE_MAX_RETRIES"),
    *("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"),
    *("CLAUDE_CODE_ENTRYPOINT", "CLAUDE_AGENT_SDK_VERSION", "CLAUDE_CODE_SDK_READS_SESSION_STATE"),
    "CLAUDE_CODE_MCP_STARTUP_WAIT_MS",
    *("SHELL", "TERM", "COLORTERM", "TZ", "LC_*", "BANTO_HOOK_TOKEN"),
)
GIVEN = "BANTO_GIVE_"
NICENESS = 10
PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36


def is_allowed(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in ALLOWED)


def main() -> None:
    server = os.getppid()
    os.setsid()
    _give_way()
    if os.isatty(0):
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    _prctl(PR_SET_CHILD_SUBREAPER, 1)  # so that an orphan becomes a child of this process
    signal.signal(signal.SIGTERM, lambda *_: _end(-signal.SIGKILL))
    _prctl(PR_SET_PDEATHSIG, signal.SIGTERM)  # Elsewhere than Linux, the timer below does this.
    with open(os.environ["BANTO_PID_FILE"], "w") as file:
        file.write(str(os.getpid()))
    if not (child := os.fork()):
        _become_the_program()
    for name in (signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP, signal.SIGHUP):
        signal.signal(name, signal.SIG_IGN)  # A terminal sends these to the program too.
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == server or _end(-signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    while (ended := os.wait())[0] != child:
        pass
    _end(os.waitstatus_to_exitcode(ended[1]))


def _give_way() -> None:
    """Pages come first when cores are short. Linux weighs each session as a whole, too."""
    os.nice(NICENESS)
    with suppress(OSError), open("/proc/self/autogroup", "w") as file:
        file.write(str(NICENESS))


def _become_the_program() -> None:
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    # Python ignores it, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    own = {name: value for name, value in os.environ.items() if is_allowed(name)}
    # Under other names until now, so that they could not change how this script runs.
    own |= {n.removeprefix(GIVEN): v for n, v in os.environ.items() if n.startswith(GIVEN)}
    program = os.environ["BANTO_PROGRAM"]
    os.execve(program, [program, *sys.argv[1:]], own)


def _end(code: int) -> NoReturn:
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    deadline = time.monotonic() + 3
    while (found := _descendants()) and time.monotonic() < deadline:
        for pid in found:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.005)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(OSError):  # or a later kill could meet another process under this id
        os.unlink(os.environ["BANTO_PID_FILE"])
    os._exit(code if code >= 0 else 128 - code)


def _descendants() -> list[int]:
    parents = _parents()
    found = [os.getpid()]
    for pid in found:
        found += [child for child, parent in parents.items() if parent == pid]
    return found[1:]


def _parents() -> dict[int, int]:
    if sys.platform != "linux":
        with os.popen("exec /bin/ps -A -o pid= -o ppid= -o comm=") as listing:
            rows = [line.split(None, 2) for line in listing]
        return {int(row[0]): int(row[1]) for row in rows if row[-1].strip() != "/bin/ps"}
    parents = {}
    for name in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError), open(f"/proc/{name}/stat", "rb") as file:
            parents[int(name)] = int(file.read().rpartition(b")")[2].split()[1])
    return parents


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value)


if __name__ == "__main__":
    main()
