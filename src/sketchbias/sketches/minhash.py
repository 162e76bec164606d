"""Bottom-s MinHash (Broder, 1997), the sketch of Mash. Its estimate is unbiased."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.errors import InputError
from sketchbias.hashing.families import MAX_HASH, MURMUR3, MURMUR3_32, hash_kmers
from sketchbias.sequences.kmers import Kmers
from sketchbias.sketches.base import Sketch, minimizer_count, sorted_distinct


@dataclass(frozen=True)
class MinHash(Sketch):
    """The `size` least hashes. The estimate is the shared part of the union's `size` least."""

    name = "minhash"
    size: int = 1000
    width: int | None = None  # bits of the murmur3 hash; by default as many as Mash uses

    def __post_init__(self) -> None:
        if self.width not in (None, 32, 64):
            raise InputError(f"width must be 32 or 64, not {self.width}")

    @classmethod
    def like_minimizers(cls, w: int, kmers: float) -> Self:
        return cls(round(minimizer_count(w, kmers)))

    @property
    def union_limit(self) -> int:
        return self.size

    def hash_width(self, family: int, k: int) -> int:
        return (self.width or (32 if k <= 16 else 64)) if family == MURMUR3 else 64

    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        family = MURMUR3_32 if self.hash_width(family, kmers.k) == 32 else family
        # Sort only the hashes under a threshold; repeats may force a higher one.
        share = (self.size + 4 * self.size**0.5 + 4) / max(kmers.size, 1)
        while True:
            limit = min(int(share * 2**64), MAX_HASH)
            least = sorted_distinct(hash_kmers(kmers.low, kmers.high, kmers.k, family, seed, limit))
            if least.size >= self.size or limit == MAX_HASH:
                return least[: self.size]
            share *= 2 * self.size / max(least.size, 1)
