"""Values grouped by key, in sorted arrays."""

import numpy as np

from sketchbias.neighbors.exact_match.cuckoo import ABSENT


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
        self.values = np.cumsum(is_first) << 32 | values[order]
        self.values.sort()
        self.values &= 2**32 - 1

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The group of each key, or -1."""
        if not self.keys.size:
            return np.full(keys.size, ABSENT)
        groups = np.searchsorted(self.keys, keys)
        return np.where(self.keys.take(groups, mode="clip") == keys, groups, ABSENT)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The numbers of several ranges, one range after the other."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
