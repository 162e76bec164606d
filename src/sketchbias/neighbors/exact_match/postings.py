"""Values grouped by key, in sorted arrays."""

import numpy as np

from sketchbias.neighbors.exact_match.cuckoo import ABSENT, THRESHOLDS, CuckooTable

_HEADROOM = 0.92  # of the threshold load; nearer to it, insertions slow down sharply


class Postings:
    """Group g holds the values of keys[g], in rising order: values[starts[g] : starts[g + 1]]."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        """There are fewer than 2**31 values, each below 2**32."""
        order = np.argsort(keys)
        keys = keys[order]
        is_first = np.ones(keys.size, bool)
        is_first[1:] = keys[1:] != keys[:-1]
        self.keys = keys[is_first]
        self.starts = np.append(np.flatnonzero(is_first), keys.size)
        # Two unstable sorts, which are vectorized, take a fraction of one stable sort.
        self.values = values[order]
        del order, keys  # each is as large as the result
        self.values |= np.cumsum(is_first) << 32
        self.values.sort()
        self.values &= 2**32 - 1

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The group of each key, or -1."""
        if not self.keys.size:
            return np.full(keys.size, ABSENT)
        groups = np.searchsorted(self.keys, keys)
        return np.where(self.keys.take(groups, mode="clip") == keys, groups, ABSENT)


class HashedPostings(Postings):
    """The same groups, found through a cuckoo table."""

    def __init__(
        self, keys: np.ndarray, values: np.ndarray, choices: int = 2, bucket_size: int = 4
    ) -> None:
        super().__init__(keys, values)
        # More choices or larger buckets never lower the threshold.
        known = [t for (h, b), t in THRESHOLDS.items() if h <= choices and b <= bucket_size]
        slots = int(self.keys.size / (_HEADROOM * max(known, default=1))) + 1
        self.table = CuckooTable(slots, choices, bucket_size)
        self.table.insert(self.keys, np.arange(self.keys.size))

    def find(self, keys: np.ndarray) -> np.ndarray:
        return self.table.find(keys)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The numbers of several ranges, one range after the other."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
