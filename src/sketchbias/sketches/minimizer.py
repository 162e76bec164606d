"""Minimizers (Schleimer et al., 2003; Roberts et al., 2004). Their estimate is biased."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.limits import DEFAULTS
from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair
from sketchbias.sketches.base import minimizer_window
from sketchbias.sketches.minimizer_replicates import replicate_minimizers
from sketchbias.sketches.reweighting import weigh_all, weights_for
from sketchbias.sketches.sample import Sample, Windowed
from sketchbias.sketches.windows import winnow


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

    def overlap(self, a: np.ndarray, b: np.ndarray) -> tuple[float, ...]:
        shared = np.intersect1d(a, b, assume_unique=True)
        weights = [weigh_all(x, weights_for(self.w)).sum(dtype=float) for x in (a, b, shared)]
        return a.size, b.size, shared.size, *weights, a.size + b.size - shared.size

    def replicate(self, pair: Pair, family: int, seeds: np.ndarray) -> np.ndarray:
        return replicate_minimizers(pair, self.w, family, seeds)
