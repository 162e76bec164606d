"""Minimizers with the estimate of `reweighting`, so that it can be compared like any sketch."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.limits import DEFAULTS
from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair
from sketchbias.sketches.base import Sketch
from sketchbias.sketches.overlap import OVERLAP, Overlap
from sketchbias.sketches.reweighting import LEAST_MINIMIZERS, weighted_ratio
from sketchbias.sketches.sample import Windowed
from sketchbias.sketches.sizing import minimizer_window
from sketchbias.sketches.windowed.minimizer import Minimizer


@dataclass(frozen=True)
class ReweightedMinimizer(Windowed, Sketch):
    """Stores what `Minimizer` does. Sketches too small to weigh get the plain estimate."""

    name = "reweighted-minimizer"
    holds_hashes = True
    w: int = DEFAULTS["w"]

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        return cls(minimizer_window(size, kmers))

    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        return Minimizer(self.w).build(kmers, family, seed)

    def overlap(self, a: np.ndarray, b: np.ndarray) -> Overlap:
        return Overlap(*_weighted(np.array([Minimizer(self.w).overlap(a, b)], OVERLAP))[0].item())

    def replicate(self, pair: Pair, family: int, seeds: np.ndarray) -> np.ndarray:
        return _weighted(Minimizer(self.w).replicate(pair, family, seeds))


def _weighted(overlaps: np.ndarray) -> np.ndarray:
    ratio, union = weighted_ratio(overlaps)
    usable = (np.maximum(overlaps["size_a"], overlaps["size_b"]) >= LEAST_MINIMIZERS) & (union > 0)
    overlaps["shared"][usable] = (ratio.clip(0, 1) * union)[usable]
    overlaps["union"][usable] = union[usable]
    return overlaps
