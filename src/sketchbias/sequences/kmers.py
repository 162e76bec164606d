"""The k-mers of a sequence, packed two bits to a base with the first base most significant."""

from typing import NamedTuple

import numpy as np

from sketchbias.jit.compile import kernel
from sketchbias.jit.lanes import LANES, append, store
from sketchbias.sequences.genome import BREAK
from sketchbias.sequences.packing import block_kmers, packed


class Kmers(NamedTuple):
    """Every k-mer in order. A *run* is a stretch of them with no break; windows stay within one."""

    k: int
    low: np.ndarray  # uint64: the last 32 bases
    high: np.ndarray  # uint64: the bases before those; empty if k <= 32
    runs: np.ndarray  # run r is low[runs[r] : runs[r + 1]]

    @property
    def size(self) -> int:
        return self.low.size


def kmers_of(bases: np.ndarray, k: int, canonical: bool) -> Kmers:
    """A canonical k-mer is the lesser of the k-mer and its reverse complement."""
    bases = np.require(bases, np.uint8, ["C", "W"])
    starts, sizes = stretches(bases, k)
    runs = np.concatenate([[0], np.cumsum(sizes)])
    low, high = np.empty(runs[-1], np.uint64), np.empty(runs[-1] * (k > 32), np.uint64)
    if k <= 32:
        _pack(bases, starts, runs, k, canonical, low)
    else:
        _pack_long(bases, starts, runs, k, canonical, low, high)
    return Kmers(k, low, high, runs)


def stretches(bases: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """For each run, the position of its first base and its number of k-mers."""
    breaks = np.concatenate([[-1], np.flatnonzero(bases >= BREAK), [bases.size]])
    starts, sizes = breaks[:-1] + 1, breaks[1:] - breaks[:-1] - k
    return starts[sizes > 0], sizes[sizes > 0]


@kernel
def _pack(
    bases: np.ndarray,
    starts: np.ndarray,
    runs: np.ndarray,
    k: int,
    canonical: bool,
    low: np.ndarray,
) -> None:
    f, r = packed(bases)
    count = 0
    for run in range(starts.size):
        start, stop = starts[run], starts[run] + runs[run + 1] - runs[run]
        for first in range(start - start % LANES, stop, LANES):
            forward, reverse = block_kmers(f, r, first // LANES, k)
            kmers = min(forward, reverse) if canonical else forward
            if start <= first and first + LANES <= stop:
                store(low, count, kmers)
                count += LANES
            else:
                inside = (1 << min(stop - first, LANES)) - (1 << max(start - first, 0))
                count = append(low, count, inside, kmers)


@kernel
def _pack_long(
    bases: np.ndarray,
    starts: np.ndarray,
    runs: np.ndarray,
    k: int,
    canonical: bool,
    low: np.ndarray,
    high: np.ndarray,
) -> None:
    """k-mers of two words, rolled in one base at a time."""
    two, carry, top = np.uint64(2), np.uint64(62), np.uint64(2 * k - 66)
    mask = ~np.uint64(0) >> np.uint64(128 - 2 * k)
    for run in range(starts.size):
        forward = forward_high = reverse = reverse_high = np.uint64(0)
        for i in range(runs[run + 1] - runs[run] + k - 1):
            base = np.uint64(bases[starts[run] + i])
            forward_high = ((forward_high << two) | (forward >> carry)) & mask
            forward = (forward << two) | base
            reverse = (reverse >> two) | (reverse_high << carry)
            reverse_high = (reverse_high >> two) | ((base ^ np.uint64(3)) << top)
            if i >= k - 1:
                tied = reverse_high == forward_high
                flip = canonical & ((reverse_high < forward_high) | (tied & (reverse < forward)))
                low[runs[run] + i - k + 1] = reverse if flip else forward
                high[runs[run] + i - k + 1] = reverse_high if flip else forward_high
