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

LAST = 2**30
VOID = np.uint64(0)  # wins its windows, which then have no minimizer
SKIPPED = ~VOID  # never wins
_MASHMAP_SEED = 42


@step
def fill_keys(
    bases: np.ndarray, k: int, as_mashmap: bool, keys: np.ndarray, hashes: np.ndarray
) -> None:
    """Write each k-mer's key and whole hash. Both arrays need LANES spare places."""
    words = np.zeros(bases.size // 8 + 8, np.int64)
    letters = words.view(np.uint8)
    for i in range(bases.size):
        letters[i] = bases[i]
    lane = load(np.arange(LANES).astype(np.uint64), 0)
    shift, unused = lane * 2, 64 - 2 * k
    # The 16 k-mers of a step lie within three blocks of 16 bases.
    (f0, r0), (f1, r1) = _packed(words, 0), _packed(words, 1)
    for i in range(0, bases.size - k + 1, LANES):
        f2, r2 = _packed(words, i // LANES + 2)
        forward = ((splat(f0 << 32 | f1) << shift) | (splat(f2) << shift >> 32)) >> unused
        reverse = (splat(r1 << 32 | r0) >> shift) | (splat(r2 << 32) << (32 - shift))
        reverse &= splat(-1) >> unused
        f0, r0, f1, r1 = f1, r1, f2, r2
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
    _mark_unknown(words, k, SKIPPED if as_mashmap else VOID, keys)


@step
def position_of(key: np.uint64) -> int:
    return LAST - ((np.int64(key) & 0xFFFFFFFF) >> 1)


@step
def _packed(words: np.ndarray, block: int) -> tuple[int, int]:
    """16 bases in 32 bits, and their reverse complement."""
    forward = reverse = 0
    for half in range(2):
        x = words[2 * block + half] & 0x0303030303030303
        f, r = (x << 2 | x >> 8) & 0x000F000F000F000F, (x | x >> 6) & 0x000F000F000F000F
        f, r = (f << 4 | f >> 16) & 0x000000FF000000FF, (r | r >> 12) & 0x000000FF000000FF
        forward |= ((f << 8 | f >> 32) & 0xFFFF) << (16 - 16 * half)
        reverse |= ((r | r >> 24) & 0xFFFF) << (16 * half)
    return forward, reverse ^ 0xFFFFFFFF


@step
def _mark_unknown(words: np.ndarray, k: int, mark: np.uint64, keys: np.ndarray) -> None:
    seen = 0
    for i in range(words.size):
        seen |= words[i]
    if seen & (BREAK * 0x0101010101010101):
        for i, letter in enumerate(words.view(np.uint8)):
            if letter == BREAK:
                keys[max(i - k + 1, 0) : i + 1] = mark
