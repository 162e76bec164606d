"""The least hash of each window, under one seed."""

import numpy as np

from sketchbias.jit.compile import kernel, step
from sketchbias.jit.lanes import LANES, append, load, scratch_rows, splat, store

_BLOCK = 2048  # windows at a time, so that the passes over them stay in the fastest cache


def winnow(hashes: np.ndarray, runs: np.ndarray, w: int) -> tuple[np.ndarray, np.ndarray]:
    """Each stretch of windows with one least hash: that hash, and the stretch's first window.

    A window is numbered by its first k-mer, and never spans two runs.
    """
    minima, windows = np.empty_like(hashes), np.empty_like(hashes)
    count = winnow_into(hashes, runs, w, minima, windows)
    return minima[:count], windows[:count].view(np.int64)


@kernel
def winnow_into(
    hashes: np.ndarray, runs: np.ndarray, w: int, minima: np.ndarray, windows: np.ndarray
) -> int:
    """`winnow` for other kernels. Returns the number of stretches."""
    block = max(_BLOCK, 4 * w)
    least = scratch_rows((block + w) // LANES + 4)
    offsets = load(np.arange(LANES).astype(np.uint64), 0)
    count = 0
    for run in range(runs.size - 1):
        end = runs[run + 1] - w + 1
        for start in range(runs[run], end, block):
            size = min(block, end - start)
            _slide(hashes[start : start + size + w - 1], w, least[LANES:])
            # One slot before the block holds the minimum of the window before it.
            least[LANES - 1] = ~least[LANES] if start == runs[run] else minima[count - 1]
            for i in range(0, size, LANES):
                values = load(least, LANES + i)
                same = values == load(least, LANES + i - 1)
                changed = ~same & ((1 << min(size - i, LANES)) - 1)
                append(windows, count, changed, offsets + splat(start + i))
                count = append(minima, count, changed, values)
    return count


@step
def _slide(values: np.ndarray, w: int, least: np.ndarray) -> None:
    """least[i] = min(values[i : i + w]), by doubling the span that each entry covers."""
    for i in range(values.size):
        least[i] = values[i]
    span = 1
    while span < w:
        reach = min(span, w - span)
        span += reach
        for i in range(0, values.size - span + 1, LANES):
            store(least, i, min(load(least, i), load(least, i + reach)))
