"""Parsing holds the GIL, so work on several large files runs in worker processes."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from sketchbias.jit.threads import in_order

Result = TypeVar("Result")
_WORTH_WORKERS = 2_000_000  # bytes on disk


def on_files(work: Callable[[Any], Result], files: Sequence[Any], workers: int) -> Iterator[Result]:
    """The results of `work` on each file, in order."""
    paths = [Path(file) for file in files if isinstance(file, str | os.PathLike)]
    # Forking needs no `__main__` guard in the caller, but is only safe on Linux.
    is_possible = sys.platform == "linux" and len(paths) > 1 and "-" not in files
    size = sum(path.stat().st_size for path in paths if path.is_file())
    if workers == 1 or not is_possible or size < _WORTH_WORKERS:
        yield from map(work, files)
        return
    workers = min(workers, len(files))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        yield from in_order(pool, work, files, 4 * workers)
