"""A sort key for each k-mer, such that a window's least key names its minimizer.

From the top, a key holds 32 bits of the hash, the k-mer's distance from LAST (so that the rightmost
wins a tie), and a bit that is set if the reverse complement gave the hash.
"""

import numpy as np

from sketchbias.hashing.murmur3 import murmur3
from sketchbias.hashing.splitmix64 import splitmix64
from sketchbias.jit.compile import step
from sketchbias.jit.lanes import LANES, keep, load, splat, store
from sketchbias.sequences.genome import BREAK
from sketchbias.sequences.packing import block_kmers, packed

LAST = 2**30
VOID = np.uint64(0)  # wins its windows, which then have no minimizer
SKIPPED = ~VOID  # never wins
_MASHMAP_SEED = 42


@step
def fill_keys(
    bases: np.ndarray, k: int, as_mashmap: bool, keys: np.ndarray, hashes: np.ndarray
) -> None:
    """Write each k-mer's key and whole hash. Both arrays need LANES spare places."""
    shift = load(np.arange(LANES).astype(np.uint64), 0) * 2
    f, r = packed(bases)
    for i in range(0, bases.size - k + 1, LANES):
        forward, reverse = block_kmers(f, r, i // LANES, k)
        if as_mashmap:
            forward = murmur3(forward, splat(0), k, splat(_MASHMAP_SEED)) << 32
            reverse = murmur3(reverse, splat(0), k, splat(_MASHMAP_SEED)) << 32
            value = min(forward, reverse)
            place = keep(forward == reverse, splat(-1))
        else:
            value = splitmix64(min(forward, reverse), splat(0))
            place = splat(0)
        place |= (2 * (LAST - i) - shift) | keep(reverse <= forward, splat(1))
        store(keys, i, (value & (-1 << 32)) | place)
        store(hashes, i, value)
    _mark_unknown(bases, k, SKIPPED if as_mashmap else VOID, keys)


@step
def position_of(key: np.uint64) -> int:
    return LAST - ((int(np.int64(key)) & 0xFFFFFFFF) >> 1)


@step
def _mark_unknown(bases: np.ndarray, k: int, mark: np.uint64, keys: np.ndarray) -> None:
    seen = np.uint8(0)
    for i in range(bases.size):
        seen = np.uint8(seen | bases[i])
    if seen & BREAK:
        for i, letter in enumerate(bases):
            if letter == BREAK:
                keys[max(i - k + 1, 0) : i + 1] = mark
