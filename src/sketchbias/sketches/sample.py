"""Sketches that keep some of the k-mers, and estimate J by the ratio of the kept sets."""

from abc import abstractmethod

import numpy as np

from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair
from sketchbias.sketches.base import Sketch
from sketchbias.sketches.overlap import OVERLAP, unweighted
from sketchbias.sketches.parts.blocks import BLOCK, blocks
from sketchbias.sketches.parts.sorted_sets import sorted_distinct, union_of
from sketchbias.sketches.parts.venn import venn


class Sample(Sketch):
    is_sample = holds_hashes = True

    @abstractmethod
    def sample(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        """The hashes of the kept k-mers, in any order. They may repeat."""

    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        if self.reach and kmers.size > 2 * BLOCK:
            return union_of(self.sample(part, family, seed) for part in blocks(kmers, self.reach))
        return sorted_distinct(np.array(self.sample(kmers, family, seed), np.uint64))


class Windowed:
    """For a sketch that chooses within every window of `w` k-mers, and keeps at least one."""

    w: int

    @property
    def reach(self) -> int:
        return self.w

    def window(self, k: int) -> int:
        return self.w


class ContextFree(Sample):
    """A k-mer alone decides whether it is kept, which makes the estimate consistent."""

    @property
    def reach(self) -> int:
        return 1

    def replicate(self, pair: Pair, family: int, seeds: np.ndarray) -> np.ndarray:
        """Counting the kept k-mers of each part needs no sorting and no merging."""
        parts = venn(pair)
        counts = ([self.sample(part, family, seed).size for part in parts] for seed in seeds)
        overlaps = [unweighted(a + both, b + both, both, a + b + both) for a, b, both in counts]
        return np.array(overlaps, OVERLAP)
