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
    words = np.zeros(bases.size // 8 + 7, np.int64)
    letters = words.view(np.uint8)
    for i in range(bases.size):
        letters[i] = bases[i]
    lane = load(np.arange(LANES).astype(np.uint64), 0)
    shift, unused = lane * 2, 64 - 2 * k
    f, r = _packed(words)
    for i in range(0, bases.size - k + 1, LANES):
        b = i // LANES  # these 16 k-mers lie within this block of 16 bases and the next two
        forward = (splat(f[b] << 32 | f[b + 1]) << shift) | (splat(f[b + 2]) << shift >> 32)
        reverse = (splat(r[b + 1] << 32 | r[b]) >> shift) | (splat(r[b + 2] << 32) << (32 - shift))
        forward, reverse = forward >> unused, reverse << unused >> unused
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
    return LAST - ((int(np.int64(key)) & 0xFFFFFFFF) >> 1)


@step
def _packed(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each block of 16 bases in 32 bits, and its reverse complement."""
    forward, reverse = np.empty(words.size // 2, np.int64), np.empty(words.size // 2, np.int64)
    for b in range(forward.size):
        (f0, r0), (f1, r1) = _squeezed(words[2 * b]), _squeezed(words[2 * b + 1])
        forward[b], reverse[b] = f0 << 16 | f1, (r1 << 16 | r0) ^ 0xFFFFFFFF
    return forward, reverse


@step
def _squeezed(word: int) -> tuple[int, int]:
    """Eight bases, one in each byte, in 16 bits: with the first on top, and with the last."""
    x = word & 0x0303030303030303
    f, r = (x << 2 | x >> 8) & 0x000F000F000F000F, (x | x >> 6) & 0x000F000F000F000F
    f, r = (f << 4 | f >> 16) & 0x000000FF000000FF, (r | r >> 12) & 0x000000FF000000FF
    return (f << 8 | f >> 32) & 0xFFFF, (r | r >> 24) & 0xFFFF


@step
def _mark_unknown(words: np.ndarray, k: int, mark: np.uint64, keys: np.ndarray) -> None:
    seen = 0
    for i in range(words.size):
        seen |= words[i]
    if seen & (BREAK * 0x0101010101010101):
        for i, letter in enumerate(words.view(np.uint8)):
            if letter == BREAK:
                keys[max(i - k + 1, 0) : i + 1] = mark
