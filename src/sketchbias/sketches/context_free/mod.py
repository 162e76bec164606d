"""The mod sketch (Broder, 1997). It has the distribution of FracMinHash."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchbias.hashing.families import MAX_HASH, MINIMAP2, hash_lanes
from sketchbias.jit.compile import kernel
from sketchbias.jit.lanes import LANES, append, splat
from sketchbias.limits import LIMITS
from sketchbias.sequences.kmers import Kmers
from sketchbias.sketches.context_free.fracminhash import Thinning
from sketchbias.sketches.parts.pieces import load_kmers
from sketchbias.sketches.sizing import nearest_whole


@dataclass(frozen=True)
class Mod(Thinning):
    """The hashes that `m` divides."""

    name = "mod"
    max_hash = MAX_HASH
    ranges = {"m": LIMITS["scaled"]}
    m: int = 1000

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        return cls(nearest_whole(kmers / size, *cls.ranges["m"]))

    @property
    def period(self) -> float:
        return self.m

    def sample(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        m = int(self.m)
        twos = (m & -m).bit_length() - 1
        unused = 64 - 2 * kmers.k if family == MINIMAP2 else 0
        numbers = map(np.uint64, (seed, pow(m >> twos, -1, 2**64), MAX_HASH // m))
        kept = np.empty(kmers.size, np.uint64)
        return kept[: _multiples(kmers, family, unused, twos, kept, *numbers)]


@kernel
def _multiples(
    kmers: Kmers,
    family: int,
    unused: int,
    twos: int,
    kept: np.ndarray,
    seed: np.uint64,
    inverse: np.uint64,
    limit: np.uint64,
) -> int:
    """Without dividing (Granlund and Montgomery, 1994): multiplying by the inverse of m's odd part
    and rotating is a bijection that takes each multiple to its quotient, and so the rest higher."""
    count = 0
    for i in range(0, kmers.low.size, LANES):
        low, high, inside = load_kmers(kmers, i)
        hashes = hash_lanes(family, kmers.k, low, high, splat(seed))
        product = (hashes >> unused) * inverse
        quotient = (product >> twos) | (product << 1 << (63 - twos))
        count = append(kept, count, (quotient <= limit) & inside, hashes)
    return count
