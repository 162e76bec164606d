"""From a chain to the stretch of the read that it maps, and the minimizers that both sides hold.

Nothing here looks for the position that shares most, since that would understate divergence.
"""

import numpy as np

from sketchbias.jit.compile import step
from sketchbias.mapping.index import Index
from sketchbias.mapping.minimizers import end_window, position

_UNLIKELY = 1e-3  # a tail with less chance of having no anchor belongs elsewhere
_MOST_SPANS = 10  # of the chain's own length, in a tail


@step
def extent(
    read: np.ndarray,
    chain: np.ndarray,
    common: np.ndarray,
    owners: np.ndarray,
    k: int,
    start: int,
    stop: int,
) -> tuple[int, int, int, int]:
    """The first and last rank, and the first and end base, of the read's mapped stretch.

    It reaches out to `start` and `stop`, unless a tail is too long to lack anchors by chance or
    another chain owns part of it. Tails are measured in minimizers that could have been anchors.
    """
    first, last, links = chain[0].rank, chain[-1].rank, 0
    for i in range(1, chain.size):
        links += chain[i].x - chain[i - 1].x >= k
    span = 0
    for rank in range(first, last):
        span += not common[rank]
    longest = span * min(_UNLIKELY ** (-1 / max(links, 1)) - 1, _MOST_SPANS)
    left = _tail(read, common, owners, first, -1, start, stop - k, longest)
    right = _tail(read, common, owners, last, 1, start, stop - k, longest)
    if left < 0:
        left, start = first, chain[0].x
    if right < 0:
        right, stop = last, chain[-1].x + k
    return left, right, start, stop


@step
def _tail(
    read: np.ndarray,
    common: np.ndarray,
    owners: np.ndarray,
    rank: int,
    direction: int,
    lowest: int,
    highest: int,
    longest: float,
) -> int:
    """The outermost rank between two positions, or -1 if the tail does not belong to the chain."""
    while (
        0 <= rank + direction < read.size and lowest <= position(read[rank + direction]) <= highest
    ):
        rank += direction
        longest -= not common[rank]
        if longest < 0 or owners[rank] >= 0:
            return -1
    return rank


@step
def overlap(index: Index, read: np.ndarray, chain: np.ndarray) -> tuple[int, int]:
    """The distinct hashes in both and in either, over the windows that face each other.

    So a window counts only if the other side has one too: not at unknown bases or a contig's end.
    """
    reference, contig = index.minimizers, chain[0].track // 2
    begins, ends = _projected(read, chain)
    j, stop = chain[0].number, chain[-1].number + 1
    while j > index.contig_firsts[contig] and end_window(reference[j - 1]) > begins[0]:
        j -= 1
    while stop < index.contig_firsts[contig + 1] and reference[stop].window < ends[-1]:
        stop += 1

    slots = 64
    while slots < 3 * (read.size + stop - j):
        slots *= 2
    hashes, sides = np.empty(slots, np.uint64), np.zeros(slots, np.uint8)
    i, faces_read, faces_reference = 0, False, False
    while i < read.size or j < stop:
        both = i < read.size and j < stop
        if both and begins[i] < end_window(reference[j]) and reference[j].window < ends[i]:
            faces_read = faces_reference = True
        if j == stop or (both and ends[i] <= end_window(reference[j])):
            if faces_reference:
                _add(hashes, sides, read[i].hash, 1)
            i, faces_reference = i + 1, False
        else:
            if faces_read:
                _add(hashes, sides, reference[j].hash, 2)
            j, faces_read = j + 1, False
    shared = union = 0
    for slot in range(slots):
        shared += sides[slot] == 3
        union += sides[slot] != 0
    return shared, union


@step
def _projected(read: np.ndarray, chain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each minimizer's windows begin and end on the reference, between the anchors."""
    places, after = np.empty((2, read.size)), 0
    for i in range(read.size):
        for side in range(2):
            x = end_window(read[i]) if side else read[i].window
            while after < chain.size and chain[after].x <= x:
                after += 1
            a, b = chain[max(after - 1, 0)], chain[min(after, chain.size - 1)]
            places[side, i] = a.y + (x - a.x) * ((b.y - a.y) / (b.x - a.x) if b.x > a.x else 1)
    return places[0], places[1]


@step
def _add(hashes: np.ndarray, sides: np.ndarray, value: np.uint64, side: int) -> None:
    slot = np.int64(value) & (hashes.size - 1)
    while sides[slot] and hashes[slot] != value:
        slot = (slot + 1) & (hashes.size - 1)
    hashes[slot] = value
    sides[slot] |= side
