"""What every sketch provides."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import Field, asdict, dataclass, fields
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np

from sketchbias.errors import InputError
from sketchbias.hashing.families import MAX_HASH, hash_kmers
from sketchbias.jit.compile import kernel
from sketchbias.limits import LIMITS
from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair

WORD_BYTES = 8
_UNSORTED = 2**21  # hashes that may wait to be merged
# What comparing two sketches yields. Sizes count the words stored. Only minimizers have weights.
OVERLAP = np.dtype(
    [
        (name, float)
        for name in ("size_a", "size_b", "shared", "weight_a", "weight_b", "weight_shared", "union")
    ]
)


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
                _check(field, value, self.ranges.get(field.name) or LIMITS.get(field.name))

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

    def overlap(self, a: np.ndarray, b: np.ndarray) -> tuple[float, ...]:
        """The fields of OVERLAP for two built sketches. The estimate is shared / union."""
        shared, union = merge_counts(a, b, self.union_limit or a.size + b.size)
        return unweighted(a.size, b.size, shared, union)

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


def _check(field: Field, value: Any, limits: tuple[float, float] | None) -> None:
    """Refuse a value that does not have its field's type, or lies outside the limits."""
    kind = str(getattr(field.type, "__name__", field.type)).removesuffix(" | None")
    if kind == "bool" and not isinstance(value, bool):
        raise InputError(f"{field.name} must be true or false, not {value!r}")
    if kind in ("int", "float"):
        low, high = limits or (-sys.float_info.max, sys.float_info.max)
        number, wanted = (Integral, "a whole number") if kind == "int" else (Real, "a number")
        is_number = isinstance(value, number) and not isinstance(value, bool)
        if not (is_number and low <= value <= high):
            span = f" from {low:g} to {high:,}" if limits else ""
            raise InputError(f"{field.name} must be {wanted}{span}, not {value!r}")


def spelled(name: str, settings: Mapping[str, Any]) -> str:
    """A sketch as users write it."""
    items = (f"{k}={str(v).lower() if isinstance(v, bool) else v}" for k, v in settings.items())
    return f"{name}:{','.join(items)}" if settings else name


def unweighted(size_a: float, size_b: float, shared: float, union: float) -> tuple[float, ...]:
    """The fields of an OVERLAP that has no weights."""
    return size_a, size_b, shared, np.nan, np.nan, np.nan, union


def nearest_whole(value: float, low: float, high: float) -> int:
    return round(min(max(value, low), high))


def minimizer_count(w: int, kmers: float) -> float:
    """The expected size of a minimizer sketch, the yardstick for all others."""
    return 1 + 2 * max(kmers - w, 0) / (w + 1)


def minimizer_window(size: float, kmers: float) -> int:
    """The inverse of `minimizer_count`."""
    return nearest_whole(2 * (kmers + 1) / (size + 1) - 1, *LIMITS["w"])


def sorted_distinct(hashes: np.ndarray) -> np.ndarray:
    """`np.unique` at a fraction of its cost. Reorders its argument."""
    hashes.sort()
    return hashes[: _squeeze(hashes)].copy()


def union_of(samples: Iterable[np.ndarray], limit: int | None = None) -> np.ndarray:
    """The `limit` least distinct hashes of many arrays, sorting as seldom as memory allows."""
    room, used = np.empty(_UNSORTED, np.uint64), 0  # so large that it gets huge pages
    for sample in samples:
        if used + sample.size > room.size:
            kept = sorted_distinct(room[:used])[:limit]
            room, used = (
                np.empty(max(2 * (kept.size + sample.size), _UNSORTED), np.uint64),
                kept.size,
            )
            room[:used] = kept
        room[used : used + sample.size] = sample
        used += sample.size
    room[:used].sort()
    room.resize(min(_squeeze(room[:used]), limit or used), refcheck=False)  # spares a copy
    return room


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
