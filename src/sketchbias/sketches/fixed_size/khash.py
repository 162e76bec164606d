"""Classic MinHash (Broder et al., 1998), with one hash for each slot. It is unbiased."""

from dataclasses import dataclass

import numpy as np

from sketchbias.sequences.kmers import Kmers
from sketchbias.sketches.fixed_size.slots import Slots
from sketchbias.sketches.parts.races import race
from sketchbias.sketches.parts.sorted_sets import sorted_distinct


@dataclass(frozen=True)
class KHash(Slots):
    """The least k-mer under each of `size` independent hashes."""

    name = "khash"
    holds_hashes = True

    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        if not kmers.size:
            return np.empty(0, np.uint64)
        hashes, winners = race(
            lambda limit: sorted_distinct(self.hashes(kmers, family, seed, limit)),
            kmers.size,
            self.size,
            places=1,
        )
        return hashes[winners.ravel()]
