"""What the demo adds. No ordinary server loads this."""

from banto import environment
from banto.settings import *  # noqa: F403

ROOT_URLCONF = "banto.demo.urls"
IS_DEMO = True
# Its link must not scroll away.
LOGGING = {"level": environment.log_level(default="WARNING")}
# Cookies ignore ports, and the demo must not sign its visitor out of a real banto here.
SESSION_COOKIE_NAME = "banto_demo_session"
