"""Keeping a long-lived process small, and its pauses short."""

import ctypes
import gc
import sys

import pydantic

M_ARENA_MAX = -8
# Only glibc has these functions, and only its allocator needs them.
_libc = ctypes.CDLL(None)
# Twisted and httpx load these if they can, and do without them. banto leaves TLS to a proxy.
UNUSED = ("OpenSSL", "httpx._main")


def leave_out_extras() -> None:
    """Before Daphne is imported. It saves 8 MB."""
    for name in UNUSED:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def settle() -> None:
    """Once the code is loaded, and before threads start."""
    # The agent SDK will load hundreds of models, and use a dozen.
    pydantic.BaseModel.model_config["defer_build"] = True
    # Or each full collection would stop every thread to walk all the modules again.
    gc.collect()
    gc.freeze()
    gc.set_threshold(5000)
    if hasattr(_libc, "mallopt"):
        _libc.mallopt(M_ARENA_MAX, 1)  # Or each thread keeps a heap of its own at its largest.


def give_back() -> None:
    """Return to the system what has been freed."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
