"""Minmers (Kille et al., 2023), the sketch of MashMap 3.

They hold the bottom-s MinHash sketch of every window, which is unbiased for one window against
another. The ratio of two whole sets, which is what a pair of sequences gets here, is biased.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.errors import InputError
from sketchbias.jit.compile import kernel, step
from sketchbias.jit.lanes import LANES, keep, load_part, splat, store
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

    def window(self, k: int) -> int:
        return self.w

    def sample(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        # A k-mer can enter the least s, be pushed out and return, but a step adds at most one.
        kept = np.empty(kmers.size, np.uint64)
        return kept[: _minmers(self.hashes(kmers, family, seed), kmers.runs, self.w, self.s, kept)]


@kernel
def _minmers(hashes: np.ndarray, runs: np.ndarray, w: int, s: int, kept: np.ndarray) -> int:
    """The window has `held` distinct hashes below `bound`, and all of those have been kept.

    Only a hash below the bound changes anything as it enters or leaves. The window is then scanned.
    """
    one, count = np.uint64(1), 0
    scratch = np.empty(LANES, np.uint64)
    for run in range(runs.size - 1):
        bound, held = np.uint64(0), 0
        for start in range(runs[run], runs[run + 1] - w + 1):
            if start > runs[run]:
                left, entered = hashes[np.uint64(start - 1)], hashes[np.uint64(start + w - 1)]
                if min(left, entered) >= bound and held == s:
                    continue
                if left < bound:
                    held -= not _occurs(left, hashes, start, w - 1)
                if entered < bound and not _occurs(entered, hashes, start, w - 1):
                    held += 1
                    if held > s:
                        bound, held = ~_least_from(~(bound - one), hashes, start, w, -1, scratch), s
                    kept[count] = entered
                    count += entered < bound
            while held < s:
                following = _least_from(bound, hashes, start, w, 0, scratch)
                if following < bound:  # the window has fewer than s distinct hashes
                    break
                kept[count], bound = following, following + one
                count, held = count + 1, held + 1
    return count


@step
def _occurs(value: np.uint64, hashes: np.ndarray, start: int, size: int) -> bool:
    found = 0
    for i in range(0, size, LANES):
        inside = (1 << min(size - i, LANES)) - 1
        found |= (load_part(hashes, start + i, inside) == value) & inside
    return found != 0


@step
def _least_from(
    floor: np.uint64, hashes: np.ndarray, start: int, size: int, flip: int, scratch: np.ndarray
) -> np.uint64:
    """The least `hash ^ flip` that is at least `floor`. Subtracting wraps the lower ones around."""
    least = splat(-1)
    for i in range(0, size, LANES):
        inside = (1 << min(size - i, LANES)) - 1
        above = (load_part(hashes, start + i, inside) ^ splat(flip)) - floor
        least = min(least, above | keep(~inside, splat(-1)))
    store(scratch, 0, least)
    distance = scratch[0]
    for lane in range(1, LANES):
        distance = min(distance, scratch[lane])
    return floor + distance
