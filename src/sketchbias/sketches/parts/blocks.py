"""A long sequence's k-mers a block at a time, so that passes over them stay in the cache."""

from collections.abc import Iterator

import numpy as np

from sketchbias.sequences.kmers import Kmers

BLOCK = 2**15


def blocks(kmers: Kmers, reach: int = 1) -> Iterator[Kmers]:
    """Any `reach` consecutive k-mers lie whole in exactly one block."""
    step = max(BLOCK, 8 * reach)
    for start in range(0, kmers.size, step):
        stop = min(start + step + reach - 1, kmers.size)
        first, last = kmers.runs.searchsorted([start + 1, stop])
        runs = np.concatenate([[start], kmers.runs[first:last], [stop]]) - start
        yield kmers._replace(low=kmers.low[start:stop], high=kmers.high[start:stop], runs=runs)
