"""FracMinHash (Irber et al., 2022), the sketch of sourmash. It is unbiased unless empty."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.hashing.families import MAX_HASH
from sketchbias.sequences.kmers import Kmers
from sketchbias.sketches.sample import ContextFree
from sketchbias.sketches.sizing import scale_for


class Thinning(ContextFree):
    """Keeps each k-mer independently, one in `period` on average."""

    @property
    @abstractmethod
    def period(self) -> float: ...

    @property
    def max_hash(self) -> int:
        return hash_limit(self.period)

    def sample(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        return self.hashes(kmers, family, seed, self.max_hash)

    def variance(self, truth: float, union: int) -> float:
        """Hypergeometric at a binomial size n, with E[1/n] to second order."""
        others = self.period - 1
        return truth * (1 - truth) * others / max(union - 1, 1) * (1 + self.period / union)


@dataclass(frozen=True)
class FracMinHash(Thinning):
    """The hashes in the lowest 1/`scaled` of the range."""

    name = "fracminhash"
    scaled: float = 1000

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        return cls(scale_for(kmers / size))

    @property
    def period(self) -> float:
        return self.scaled


def hash_limit(scaled: float) -> int:
    return min(int(2.0**64 / scaled), MAX_HASH)
