"""Bases packed two bits each, from which 16 consecutive k-mers come in a few shifts (k <= 32)."""

import numpy as np

from sketchbias.jit.compile import step
from sketchbias.jit.lanes import LANES, Lanes, load, splat

_SHIFTS = 2 * np.arange(LANES, dtype=np.uint64)


@step
def packed(bases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each block of 16 bases in 32 bits, and its reverse complement. A break packs as A."""
    whole = bases.size // LANES
    forward, reverse = np.zeros(whole + 3, np.uint32), np.zeros(whole + 3, np.uint32)
    words = bases[: whole * LANES].view(np.int64)
    for block in range(whole):
        forward[block], reverse[block] = _block(words[2 * block], words[2 * block + 1])
    rest = np.zeros(LANES, np.uint8)
    for i in range(whole * LANES, bases.size):
        rest[i % LANES] = bases[i]
    words = rest.view(np.int64)
    forward[whole], reverse[whole] = _block(words[0], words[1])
    return forward, reverse


@step
def block_kmers(f: np.ndarray, r: np.ndarray, block: int, k: int) -> tuple[Lanes, Lanes]:
    """The k-mers that start in a block, and their reverse complements. They span three blocks."""
    shift, unused, b = load(_SHIFTS, 0), 64 - 2 * k, np.uint64(block)
    after, last = b + np.uint64(1), b + np.uint64(2)
    forward = (splat(f[b]) << 32 | f[after]) << shift | splat(f[last]) << shift >> 32
    reverse = (splat(r[after]) << 32 | r[b]) >> shift | splat(r[last]) << 32 << (32 - shift)
    return forward >> unused, reverse << unused >> unused


@step
def _block(first: int, second: int) -> tuple[int, int]:
    (f0, r0), (f1, r1) = _squeezed(first), _squeezed(second)
    return f0 << 16 | f1, (r1 << 16 | r0) ^ 0xFFFFFFFF


@step
def _squeezed(word: int) -> tuple[int, int]:
    """Eight bases, one in each byte, in 16 bits: with the first on top, and with the last."""
    x = word & 0x0303030303030303
    f, r = (x << 2 | x >> 8) & 0x000F000F000F000F, (x | x >> 6) & 0x000F000F000F000F
    f, r = (f << 4 | f >> 16) & 0x000000FF000000FF, (r | r >> 12) & 0x000000FF000000FF
    return (f << 8 | f >> 32) & 0xFFFF, (r | r >> 24) & 0xFFFF
