"""The decorators that turn a function into machine code, and where that code is kept."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs

from sketchbias.digests import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    folder = _cache_folder()
    # numba reads the setting while decorating; restoring it leaves other programs' code alone.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=folder is not None, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = previous


def step(function: Function) -> Function:
    """Compile a function that only kernels call, into each of its callers."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(**options, **_OPTIONS)(function)


@cache
def _cache_folder() -> Path | None:
    """Named after all compiled source, since numba misses a change to a callee in another file."""
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("sketchbias")
    folder = Path(root, source_digest(lambda path, text: b"sketchbias.jit" in text))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
