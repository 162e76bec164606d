"""Minmers (Kille et al., 2023), the sketch of MashMap 3.

They hold the bottom-s MinHash sketch of every window, which is unbiased for one window against
another. The ratio of two whole sets, which is what a pair of sequences gets here, is biased.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from sketchbias.errors import InputError
from sketchbias.jit.compile import kernel, step
from sketchbias.jit.lanes import LANES, keep, load, load_part, splat
from sketchbias.jit.reductions import least_lane
from sketchbias.limits import LIMITS
from sketchbias.sequences.kmers import Kmers
from sketchbias.sketches.base import nearest_whole
from sketchbias.sketches.sample import Sample


@dataclass(frozen=True)
class Minmer(Sample):
    """The `s` least distinct hashes of every `w` consecutive k-mers."""

    name = "minmer"
    ranges = {"s": (1, 1000)}
    w: int = 100
    s: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.s > self.w:
            raise InputError(f"s must be at most w, which is {self.w}, not {self.s}")

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        per_window = cls.s * (1 + 2 * math.comb(2 * cls.s, cls.s) / 4**cls.s)  # for large w
        w = per_window * (kmers + 1) / (size + per_window - cls.s) - 2
        return cls(nearest_whole(w, cls.s, LIMITS["w"][1]))

    @property
    def reach(self) -> int:
        return self.w

    def window(self, k: int) -> int:
        return self.w

    def sample(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        # A k-mer can enter the least s, be pushed out and return, but a step adds at most one.
        kept = np.empty(kmers.size, np.uint64)
        return kept[: _minmers(self.hashes(kmers, family, seed), kmers.runs, self.w, self.s, kept)]


@kernel
def _minmers(hashes: np.ndarray, runs: np.ndarray, w: int, s: int, kept: np.ndarray) -> int:
    """The window has `held` distinct hashes below `bound`, at most s, and all have been kept.

    Only a step at which such a hash enters or leaves changes anything, and costs a scan.
    """
    one, count = np.uint64(1), 0
    for run in range(runs.size - 1):
        start, last = runs[run], runs[run + 1] - w
        bound, held = np.uint64(0), 0
        while held < s and start <= last:
            above = bound + _scan(hashes, start, w, bound, bound, bound)[0]
            if above < bound:
                break
            kept[count], bound = above, above + one
            count, held = count + 1, held + 1
        while start < last:
            inside = (1 << min(last - start, LANES)) - 1
            ends = min(load_part(hashes, start, inside), load_part(hashes, start + w, inside))
            events = ~(bound <= ends) & inside
            if not events:
                start += LANES
                continue
            start += trailing_zeros(np.int64(events)) + 1
            left, entered = hashes[np.uint64(start - 1)], hashes[np.uint64(start + w - 1)]
            if left == entered:
                continue
            up, down, stays, known = _scan(hashes, start, w - 1, bound, left, entered)
            above, below = bound + min(up, entered - bound), bound + max(down, entered - bound)
            held += ((entered < bound) & ~known) - ((left < bound) & ~stays)
            grows, shrinks = (held < s) & (above >= bound), held > s
            bound = above + one if grows else below if shrinks else bound
            held += grows - shrinks
            kept[np.uint64(count)] = above if grows else entered
            count += grows | (entered < bound)
    return count


@step
def _scan(
    hashes: np.ndarray,
    start: int,
    size: int,
    bound: np.uint64,
    first: np.uint64,
    second: np.uint64,
) -> tuple[np.uint64, np.uint64, np.bool, np.bool]:
    """The least and the greatest `hash - bound`, and whether two values occur.

    The difference wraps around, so these belong to the nearest hashes above and below the bound.
    """
    whole = size // LANES * LANES
    inside = (1 << size - whole) - 1
    values = load_part(hashes, start + whole, inside)
    most, absent = keep(inside, values - bound), keep(~inside, splat(-1))
    least, firsts, seconds = most | absent, (values ^ first) | absent, (values ^ second) | absent
    for i in range(start, start + whole, LANES):
        values = load(hashes, i)
        least, most = min(least, values - bound), max(most, values - bound)
        firsts, seconds = min(firsts, values ^ first), min(seconds, values ^ second)
    greatest = ~least_lane(most ^ splat(-1))
    return least_lane(least), greatest, (firsts == 0) != 0, (seconds == 0) != 0
