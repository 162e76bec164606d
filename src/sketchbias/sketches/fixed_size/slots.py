"""Sketches with a fixed number of slots. The estimate is the fraction of slots that agree."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.sketches.base import Sketch
from sketchbias.sketches.overlap import Overlap, unweighted
from sketchbias.sketches.sizing import nearest_whole


@dataclass(frozen=True)
class Slots(Sketch):
    """A sequence with too few k-mers to fill a slot has an empty sketch."""

    ranges = {"size": (1, 100_000_000)}
    size: int = 1000

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        return cls(nearest_whole(size, *cls.ranges["size"]))

    def overlap(self, a: np.ndarray, b: np.ndarray) -> Overlap:
        shared = int(np.count_nonzero(a == b)) if a.size == b.size else 0
        return unweighted(a.size, b.size, shared, max(a.size, b.size))

    def variance(self, truth: float, union: int) -> float:
        """Binomial, if the slots are independent."""
        return truth * (1 - truth) / self.size
