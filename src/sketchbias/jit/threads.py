"""Kernels release the GIL, so plain threads run them side by side."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

from sketchbias.limits import checked

Task = TypeVar("Task")
Result = TypeVar("Result")


def thread_count(threads: int | None) -> int:
    """The number asked for, or else every core that this process may use."""
    if threads is not None:
        return checked("threads", threads)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int
) -> Iterator[Result]:
    """The results of `work` on each task, in the order of the tasks."""
    if threads == 1 or (isinstance(tasks, Sized) and len(tasks) <= 1):
        yield from map(work, tasks)
        return
    # Tasks that are still to be read can be chromosomes, so few of those may wait.
    ahead = 4 * threads if isinstance(tasks, Sized) else threads + 2
    with ThreadPoolExecutor(threads) as pool:
        yield from in_order(pool, work, tasks, ahead)


def in_order(
    pool: Executor, work: Callable[[Task], Result], tasks: Iterable[Task], ahead: int
) -> Iterator[Result]:
    """`pool.map` with only `ahead` results waiting, so that memory stays bounded."""
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()
