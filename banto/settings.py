"""Django settings. Operators use environment variables: see docs/configuration.md."""

import os
import socket
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from banto import environment
from workspaces import limits

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and docs/ inside the package; a clone has them beside it.
CONTENT_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DATA_DIR = environment.data_dir()
SECRET_KEY = os.environ.get("BANTO_SECRET_KEY") or environment.kept_random(
    DATA_DIR / "secret-key", size=32
)
NODE_ID = environment.kept_random(DATA_DIR / "node-id", size=8)
NODE_NAME = os.environ.get("BANTO_NODE") or socket.gethostname()
MAX_AGENTS = environment.count("BANTO_MAX_AGENTS", default=8, least=0)
MAX_TERMINALS = environment.count("BANTO_MAX_TERMINALS", default=4)
TERMINAL_IDLE_MINUTES = environment.count("BANTO_TERMINAL_IDLE_MINUTES", default=30)
PUBLIC_URL = environment.public_url()
REDIS_URL = environment.address("BANTO_REDIS_URL", schemes=("redis", "rediss"))
GITHUB_API_URL = environment.address("BANTO_GITHUB_API_URL", default="https://api.github.com")
# GitHub asks for writes one at a time, a second apart.
GITHUB_WRITE_INTERVAL = 1.0

DEBUG = IS_DEMO = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if _host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
# Cookies ignore ports, and Django's default names belong to whatever else runs on localhost.
SESSION_COOKIE_NAME = "banto_session"
CSRF_FAILURE_VIEW = "banto.views.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST.size

INSTALLED_APPS = [
    "banto",
    "workspaces",
    "planning",
    "tickets",
    "axes",
    "django_htmx",
    "banto.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "banto.middleware.content_security_policy",
    "banto.middleware.StaticFiles",
    "banto.middleware.fragments_are_not_pages",
    "banto.middleware.note_the_last_event",
    "banto.incoming.StorableText",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "banto.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "banto.middleware.Refusals",
    "axes.middleware.AxesMiddleware",
]

TRUSTED_PROXIES = environment.networks("BANTO_TRUSTED_PROXIES")
if PUBLIC_URL.startswith("https:"):
    MIDDLEWARE.insert(0, "banto.proxy.HttpsOnly")
    # Believed from anyone: a client that lies about it only makes its own checks stricter.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60
    SILENCED_SYSTEM_CHECKS = [
        "security.W008",  # HttpsOnly redirects in the place of SECURE_SSL_REDIRECT, and says why.
        "security.W005",  # HSTS for subdomains would bind hosts that are not banto's,
        "security.W021",  # and browsers' preload lists take only whole domains.
    ]

ROOT_URLCONF = "banto.urls"
ASGI_APPLICATION = "banto.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [CONTENT_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "workspaces.templatetags.ui"],
        },
    }
]

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "workspaces.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# Both together, so that a stranger elsewhere cannot lock someone out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "banto.proxy.client_address"
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_CALLABLE = "workspaces.views.accounts.locked_out"
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"

SMTP = environment.smtp()
EMAIL_HOST, EMAIL_PORT = SMTP.host, SMTP.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = SMTP.user, SMTP.password
EMAIL_USE_SSL, EMAIL_USE_TLS = SMTP.scheme == "smtps", SMTP.scheme == "smtp+starttls"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = os.environ.get("BANTO_EMAIL_FROM") or f"banto@{_host or 'localhost'}"

USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
# Served from the packages, so that there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

CHANNEL_LAYERS: dict[str, Any] = {
    # All the keys and acknowledgements of a terminal's viewers go through one channel.
    "default": {"BACKEND": "banto.server.layer.ServerLoopLayer", "CONFIG": {"capacity": 2000}}
}
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
if REDIS_URL:
    # The core Redis layer drops its connection after a few idle seconds.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_connect_timeout": 3}]},
    }
    CELERY_RESULT_BACKEND = REDIS_URL
    CELERY_RESULT_EXPIRES = 60
    # While Redis is away, a request does not wait for it: the sweep sends the job again.
    CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0}
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        "socket_connect_timeout": 3,
        "max_retries": 0,
    }
    CELERY_RESULT_BACKEND_TRANSPORT_OPTIONS = {"retry_policy": {"max_retries": 0}}
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
else:
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05}

LOGGING_CONFIG = "banto.logs.configure"
LOGGING = {"level": environment.log_level(default="INFO")}
