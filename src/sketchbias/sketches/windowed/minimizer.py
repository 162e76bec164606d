"""Minimizers (Schleimer et al., 2003; Roberts et al., 2004). Their estimate is biased."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.limits import DEFAULTS
from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair
from sketchbias.sketches.overlap import Overlap
from sketchbias.sketches.parts.windows import winnow
from sketchbias.sketches.reweighting import weight_sums
from sketchbias.sketches.sample import Sample, Windowed
from sketchbias.sketches.sizing import minimizer_window
from sketchbias.sketches.windowed.minimizer_replicates import replicate_minimizers


@dataclass(frozen=True)
class Minimizer(Windowed, Sample):
    """The least hash of every `w` consecutive k-mers."""

    name = "minimizer"
    w: int = DEFAULTS["w"]

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        return cls(minimizer_window(size, kmers))

    def sample(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        return winnow(self.hashes(kmers, family, seed), kmers.runs, self.w)[0]

    def overlap(self, a: np.ndarray, b: np.ndarray) -> Overlap:
        shared = np.intersect1d(a, b, assume_unique=True)
        weight_a, weight_b, weight_shared = weight_sums(a, b, shared, self.w)
        union = a.size + b.size - shared.size
        return Overlap(a.size, b.size, shared.size, weight_a, weight_b, weight_shared, union)

    def replicate(self, pair: Pair, family: int, seeds: np.ndarray) -> np.ndarray:
        return replicate_minimizers(pair, self.w, family, seeds)
