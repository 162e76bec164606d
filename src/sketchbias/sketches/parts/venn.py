"""A pair's distinct k-mers by where they occur, for sketches that ignore order and repeats."""

from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import Pair

_known: WeakKeyDictionary[Pair, tuple[Kmers, Kmers, Kmers]] = WeakKeyDictionary()
_lock = Lock()


def venn(pair: Pair) -> tuple[Kmers, Kmers, Kmers]:
    """The k-mers of A alone, of B alone and of both. They are found once, and go with the pair."""
    with _lock:
        if pair not in _known:
            is_first = pair.ids == np.arange(pair.ids.size, dtype=np.int32)
            first_in_a, new_in_b = is_first[: pair.a.size], is_first[pair.a.size :]
            in_b = np.zeros(pair.ids.size, bool)
            in_b[pair.ids_b] = True
            shared = in_b[: pair.a.size]
            _known[pair] = (
                subset(pair.a, first_in_a & ~shared),
                subset(pair.b, new_in_b),
                subset(pair.a, shared),
            )
        return _known[pair]


def subset(kmers: Kmers, which: np.ndarray) -> Kmers:
    """The k-mers that a mask or an array of positions names, as one run."""
    low, high = kmers.low[which], kmers.high[which] if kmers.k > 32 else kmers.high
    return kmers._replace(low=low, high=high, runs=np.array([0, low.size]))
