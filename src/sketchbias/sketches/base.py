"""What every sketch provides."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, fields
from typing import ClassVar, Self

import numpy as np

from sketchbias.hashing.families import MAX_HASH, MURMUR3_32, hash_kmers
from sketchbias.limits import LIMITS
from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair
from sketchbias.sketches.overlap import OVERLAP, Overlap, unweighted
from sketchbias.sketches.parameters import check_parameter, spelled
from sketchbias.sketches.parts.sorted_sets import merge_counts


@dataclass(frozen=True)
class Sketch(ABC):
    """A summary of k-mers. Subclasses are frozen dataclasses whose fields are the parameters."""

    name: ClassVar[str]
    estimates: ClassVar[str] = "jaccard"
    caveat: ClassVar[str] = ""  # what a reader of the estimate must know
    is_sample: ClassVar[bool] = False  # a plain set of k-mers: shared / size_a is a containment
    holds_hashes: ClassVar[bool] = False  # every stored word is the hash of a k-mer
    ranges: ClassVar[dict[str, tuple[float, float]]] = {}  # of parameters, in place of LIMITS

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not field.default:
                check_parameter(field, value, self.ranges.get(field.name) or LIMITS.get(field.name))

    def __str__(self) -> str:
        """The text that names this very sketch. With no parameter or no w, it would be resized."""
        given = {key: value for key, value in asdict(self).items() if value is not None}
        needed = {*list(given)[:1], "w"}
        needed.update(f.name for f in fields(self) if getattr(self, f.name) != f.default)
        return spelled(self.name, {key: value for key, value in given.items() if key in needed})

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        """The sketch that stores about `size` 64-bit words for a sequence of `kmers` k-mers."""
        return cls()

    @abstractmethod
    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        """All that there is to store, as uint64. `overlap` expects it sorted and distinct."""

    def sample(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        """What `build` keeps of one piece of a sequence, if need be unsorted and with repeats."""
        return self.build(kmers, family, seed)

    @staticmethod
    def hashes(kmers: Kmers, family: int, seed: int, limit: int = MAX_HASH) -> np.ndarray:
        """The hash of each k-mer in order, without those above `limit`."""
        return hash_kmers(kmers.low, kmers.high, kmers.k, family, seed, limit)

    def overlap(self, a: np.ndarray, b: np.ndarray) -> Overlap:
        """Of two built sketches. The estimate is shared / union."""
        shared, union = merge_counts(a, b, self.union_limit or a.size + b.size)
        return unweighted(a.size, b.size, shared, union)

    @property
    def union_limit(self) -> int | None:
        """How many of the union's least hashes the estimate looks at, if not all."""
        return None

    @property
    def max_hash(self) -> int:
        """The greatest hash that a sketch of this kind can keep."""
        return MAX_HASH

    def hash_width(self, family: int, k: int) -> int:
        """The bits of the hash that the sketch ranks by. Different widths cannot be compared."""
        return 64

    def ranked_by(self, family: int, k: int) -> int:
        """The family, narrowed to `hash_width`."""
        return MURMUR3_32 if self.hash_width(family, k) == 32 else family

    def replicate(self, pair: Pair, family: int, seeds: np.ndarray) -> np.ndarray:
        """An OVERLAP for each seed. A sketch may override this with something faster."""
        sketches = ([self.build(x, family, seed) for x in (pair.a, pair.b)] for seed in seeds)
        return np.array([self.overlap(a, b) for a, b in sketches], OVERLAP)

    @property
    def reach(self) -> int | None:
        """If pieces can be sketched apart: how many consecutive k-mers decide what is kept.

        The sketch of the whole is then the `union_limit` least hashes of its pieces' sketches.
        """
        return None

    def window(self, k: int) -> int | None:
        """The window guarantee, if any: of so many consecutive k-mers, one is always kept."""
        return None

    def truth(self, pair: Pair) -> float:
        """The exact value of what the sketch `estimates`."""
        return pair.jaccard

    def variance(self, truth: float, union: int) -> float | None:
        """Of one estimate, if the sketch is unbiased and theory gives it."""
        return None
