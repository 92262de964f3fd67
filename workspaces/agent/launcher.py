"""Stands between the SDK and the CLI. Run as a script, so it imports nothing of banto's.

The SDK can only add to the server's environment, and leaves the CLI in the server's process
group. This starts it with no secret of banto's, in a group of its own, and tied to banto's life.
"""

import ctypes
import os
import signal
import sys
from fnmatch import fnmatchcase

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
    "BANTO_HOOK_TOKEN",
)
PR_SET_PDEATHSIG = 1


def is_allowed(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in ALLOWED)


def main() -> None:
    os.setsid()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    with open(os.environ["BANTO_PID_FILE"], "w") as file:
        file.write(str(os.getpid()))
    cli = os.environ["BANTO_CLI"]
    os.execve(cli, [cli, *sys.argv[1:]], {k: v for k, v in os.environ.items() if is_allowed(k)})


if __name__ == "__main__":
    main()
