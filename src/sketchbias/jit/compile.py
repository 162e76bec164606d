"""The decorators that turn a function into machine code, and where that code is kept."""

import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import llvmlite.binding
import numba
import platformdirs
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from sketchbias.digests import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])
COMPILING = "sketchbias: compiling for this machine; later runs will start at once"
_OPTIONS = {"nogil": True, "error_model": "numpy"}
_INLINED = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _QuickCache(FunctionCache):
    """Loads machine code without first importing numba's whole compiler, which takes 0.5 s."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    folder = _cache_folder()
    # numba reads the setting while decorating; restoring it leaves other programs' code alone.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(**_OPTIONS)(function)
        if folder is not None and not numba.config.DISABLE_JIT:
            compiled._cache = _QuickCache(function)
        return compiled
    finally:
        numba.config.CACHE_DIR = previous


def step(function: Function) -> Function:
    """Compile a function that only kernels call, into each of its callers."""
    return numba.njit(**_INLINED)(function)


# A step for an innermost loop. It counts no references to its arrays, and so cannot allocate.
inner = numba.njit(_nrt=False, **_INLINED)
# One that is also free to reorder its sums, which are over no NaN, so that they are vectorized.
reduction = numba.njit(_nrt=False, fastmath={"reassoc", "nnan", "nsz"}, **_INLINED)


def is_cold() -> bool:
    """Whether nothing has been compiled yet."""
    return (folder := _cache_folder()) is None or not any(folder.rglob("*.nbi"))


class _Announcer(event.Listener):
    """Says once that the wait is for the compiler."""

    has_spoken = False

    def on_start(self, started: event.Event) -> None:
        module = getattr(started.data["dispatcher"].py_func, "__module__", None) or ""
        if module.startswith("sketchbias") and not self.has_spoken:
            self.has_spoken = True
            logging.getLogger("sketchbias").warning(COMPILING)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
# glibc hands freed memory back to the system until it has seen a block this large go. Without that,
# faulting the kernels' scratch arrays in again and again takes a third of the time.
bytes(30 * 2**20)


@cache
def _cache_folder() -> Path | None:
    """Named after all compiled source, since numba misses a change to a callee in another file."""
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("sketchbias")
    source = source_digest(lambda path, text: path.parts[0] == "jit" or b"sketchbias.jit" in text)
    # One folder for each kind of processor: cluster nodes that shared one could mix up its index.
    folder = Path(root, f"{source}-{numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name()}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
