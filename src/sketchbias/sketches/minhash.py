"""Bottom-s MinHash (Broder, 1997), the sketch of Mash. Its estimate is unbiased."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.hashing.families import MAX_HASH, hash_kmers
from sketchbias.sequences.kmers import Kmers
from sketchbias.sketches.base import Sketch, minimizer_count, sorted_distinct


@dataclass(frozen=True)
class MinHash(Sketch):
    """The `size` least hashes. The estimate is the shared part of the union's `size` least."""

    name = "minhash"
    size: int

    @classmethod
    def like_minimizers(cls, w: int, kmers: float) -> Self:
        return cls(round(minimizer_count(w, kmers)))

    @property
    def union_limit(self) -> int:
        return self.size

    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        # Sort only the hashes under a threshold; repeats may force a higher one.
        share = (self.size + 4 * self.size**0.5 + 4) / max(kmers.size, 1)
        while True:
            limit = min(int(share * 2**64), MAX_HASH)
            least = sorted_distinct(hash_kmers(kmers.low, kmers.high, kmers.k, family, seed, limit))
            if least.size >= self.size or limit == MAX_HASH:
                return least[: self.size]
            share *= 2 * self.size / max(least.size, 1)
