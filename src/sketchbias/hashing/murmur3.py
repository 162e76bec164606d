"""MurmurHash3 x64-128 (Appleby, 2011) of a k-mer's upper-case text, as in Mash and sourmash."""

from sketchbias.jit.compile import step
from sketchbias.jit.lanes import Lanes, splat

_C1, _C2 = 0x87C37B91114253D5, 0x4CF5AD432745937F
_EACH_BYTE = 0x0101010101010101


@step
def murmur3(low: Lanes, high: Lanes, k: int, seed: Lanes) -> Lanes:
    """The first 64-bit word of the hash. The function takes only the seed's low 32 bits."""
    # Move the first base to the top of `head`; `tail` holds the bases after the 32nd.
    if k <= 32:
        head, tail = low << (64 - 2 * k), splat(0)
    else:
        head, tail = (high << (128 - 2 * k)) | (low >> 1 >> (2 * k - 65)), low << (128 - 2 * k)
    h1 = h2 = seed & 0xFFFFFFFF
    for done in range(0, k, 16):
        left = k - done
        h1 ^= _rotate(_text(head >> 48, left) * _C1, 31) * _C2
        if left >= 16:
            h1 = (_rotate(h1, 27) + h2) * 5 + 0x52DCE729
        if left > 8:
            h2 ^= _rotate(_text((head >> 32) & 0xFFFF, left - 8) * _C2, 33) * _C1
        if left >= 16:
            h2 = (_rotate(h2, 31) + h1) * 5 + 0x38495AB5
        head, tail = (head << 32) | (tail >> 32), tail << 32
    h1, h2 = h1 ^ k, h2 ^ k
    h1 += h2
    return _avalanche(h1) + _avalanche(h2 + h1)


@step
def _text(bases: Lanes, count: int) -> Lanes:
    """Eight packed bases as little-endian ASCII, cut to the first `count` letters."""
    x = ((bases >> 8) | (bases << 32)) & 0x000000FF000000FF
    x = ((x >> 4) | (x << 16)) & 0x000F000F000F000F
    x = (x >> 2) | (x << 8)
    odd, late = x & _EACH_BYTE, (x >> 1) & _EACH_BYTE
    both = odd & late  # A, C, G, T are 0x41, 0x43, 0x47, 0x54
    letters = (odd ^ late) << 1 ^ late << 2 ^ both << 4 ^ both ^ 0x41 * _EACH_BYTE
    return letters & (splat(-1) >> 8 * max(8 - count, 0))


@step
def _rotate(x: Lanes, bits: int) -> Lanes:
    return (x << bits) | (x >> (64 - bits))


@step
def _avalanche(x: Lanes) -> Lanes:
    x = (x ^ (x >> 33)) * 0xFF51AFD7ED558CCD
    x = (x ^ (x >> 33)) * 0xC4CEB9FE1A85EC53
    return x ^ (x >> 33)
