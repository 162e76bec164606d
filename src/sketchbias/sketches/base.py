"""What every sketch provides."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np

from sketchbias.jit.compile import kernel
from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair

# What comparing two sketches yields. The weighted counts are NaN for all but minimizers.
OVERLAP = np.dtype(
    [
        (name, float)
        for name in ("size_a", "size_b", "shared", "weight_a", "weight_b", "weight_shared", "union")
    ]
)


class Sketch(ABC):
    """A way to choose k-mers. Subclasses are frozen dataclasses whose fields are the parameters."""

    name: ClassVar[str]

    @classmethod
    @abstractmethod
    def like_minimizers(cls, w: int, kmers: float) -> Self:
        """The sketch with the expected size of the minimizer sketch of `kmers` k-mers."""

    @abstractmethod
    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        """The sorted, distinct hashes that are kept."""

    def overlap(self, a: np.ndarray, b: np.ndarray) -> tuple[float, ...]:
        """The fields of OVERLAP for two built sketches. The estimate is shared / union."""
        shared, union = merge_counts(a, b, self.union_limit or a.size + b.size)
        return a.size, b.size, shared, np.nan, np.nan, np.nan, union

    @property
    def union_limit(self) -> int | None:
        """How many of the union's least hashes the estimate looks at, if not all."""
        return None

    def hash_width(self, family: int, k: int) -> int:
        """The bits of the hash that the sketch ranks by. Different widths cannot be compared."""
        return 64

    def replicate(self, pair: Pair, family: int, seeds: np.ndarray) -> np.ndarray:
        """An OVERLAP for each seed. A sketch may override this with something faster."""
        sketches = ([self.build(x, family, seed) for x in (pair.a, pair.b)] for seed in seeds)
        return np.array([self.overlap(a, b) for a, b in sketches], OVERLAP)


def minimizer_count(w: int, kmers: float) -> float:
    """The expected size of a minimizer sketch, the yardstick for all others."""
    return 1 + 2 * max(kmers - w, 0) / (w + 1)


def sorted_distinct(hashes: np.ndarray) -> np.ndarray:
    """`np.unique` at a fraction of its cost. Reorders its argument."""
    hashes.sort()
    return hashes[: _squeeze(hashes)].copy()


@kernel
def _squeeze(ordered: np.ndarray) -> int:
    count = min(ordered.size, 1)
    for i in range(1, ordered.size):
        value = ordered[i]
        is_new = value != ordered[i - 1]
        ordered[count] = value
        count += is_new
    return count


@kernel
def merge_counts(a: np.ndarray, b: np.ndarray, limit: int) -> tuple[int, int]:
    """Among the `limit` least values of two sorted sets: how many are in both, and in all."""
    i = j = union = 0
    while i < a.size and j < b.size and union < limit:
        x, y = a[np.uint64(i)], b[np.uint64(j)]
        i += x <= y
        j += y <= x
        union += 1
    return i + j - union, min(limit, union + a.size - i + b.size - j)
