"""FracMinHash (Irber et al., 2022), the sketch of sourmash. It is unbiased unless empty."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.hashing.families import MAX_HASH, hash_kmers
from sketchbias.sequences.kmers import Kmers
from sketchbias.sketches.base import Sketch, minimizer_count, sorted_distinct


@dataclass(frozen=True)
class FracMinHash(Sketch):
    """The hashes in the lowest 1/`scaled` of the range."""

    name = "fracminhash"
    scaled: float = 1000

    @classmethod
    def like_minimizers(cls, w: int, kmers: float) -> Self:
        return cls(kmers / minimizer_count(w, kmers))

    @property
    def max_hash(self) -> int:
        return min(int(2.0**64 / self.scaled), MAX_HASH)

    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        hashes = hash_kmers(kmers.low, kmers.high, kmers.k, family, seed, self.max_hash)
        return sorted_distinct(hashes)
