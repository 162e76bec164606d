"""Work on a stream in threads, with only a little of it in memory."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from sketchbias.jit.threads import Result, Task, in_order

_BATCH_BASES = 2**21
_BATCH_READS = 2**13


class Batch(NamedTuple):
    """Sequence i is bases[bounds[i] : bounds[i + 1]]."""

    names: list[str]
    bases: np.ndarray
    bounds: np.ndarray


def batches(reads: Iterable[tuple[str, bytes]]) -> Iterator[Batch]:
    remaining = iter(reads)
    while True:
        names, parts, bounds = [], [], [0]
        for name, codes in remaining:
            names.append(name)
            parts.append(codes)
            bounds.append(bounds[-1] + len(codes))
            if bounds[-1] >= _BATCH_BASES or len(names) == _BATCH_READS:
                break
        if not names:
            return
        yield Batch(names, np.frombuffer(bytearray().join(parts), np.uint8), np.array(bounds))


def streamed(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result, in order. Tasks are drawn only as threads become free."""
    if threads == 1:
        yield from ((task, work(task)) for task in tasks)
        return
    with ThreadPoolExecutor(threads) as pool:  # a task can be a chromosome, so few may wait
        yield from in_order(pool, lambda task: (task, work(task)), tasks, threads // 4 + 1)
