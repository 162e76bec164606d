"""Minimizers with the estimate of `reweighting`, so that it can be compared like any sketch."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.limits import DEFAULTS
from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair
from sketchbias.sketches.base import OVERLAP, Sketch, minimizer_window
from sketchbias.sketches.minimizer import Minimizer
from sketchbias.sketches.reweighting import LEAST_MINIMIZERS
from sketchbias.sketches.sample import Windowed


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

    def overlap(self, a: np.ndarray, b: np.ndarray) -> tuple[float, ...]:
        return _weighted(np.array([Minimizer(self.w).overlap(a, b)], OVERLAP))[0].item()

    def replicate(self, pair: Pair, family: int, seeds: np.ndarray) -> np.ndarray:
        return _weighted(Minimizer(self.w).replicate(pair, family, seeds))


def _weighted(overlaps: np.ndarray) -> np.ndarray:
    union = overlaps["weight_a"] + overlaps["weight_b"] - overlaps["weight_shared"]
    usable = (np.maximum(overlaps["size_a"], overlaps["size_b"]) >= LEAST_MINIMIZERS) & (union > 0)
    overlaps["shared"][usable] = np.clip(overlaps["weight_shared"], 0, union)[usable]
    overlaps["union"][usable] = union[usable]
    return overlaps
