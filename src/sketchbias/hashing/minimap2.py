"""minimap2's invertible hash, seeded as Belbasi et al. seed it, to reproduce their runs.

For k <= 7 its shifts do nothing and it is affine, far from a random order.
"""

from sketchbias.jit.compile import step
from sketchbias.jit.lanes import Lanes, splat


@step
def minimap2(code: Lanes, k: int, seed: Lanes) -> Lanes:
    """A bijection on 2k bits, moved to the top of the word."""
    unused = 64 - 2 * k
    mask = splat(-1) >> unused
    x = code + seed
    x = ((x << 21) - x - 1) & mask
    x = ((x ^ (x >> 24)) * 265) & mask
    x = (((x ^ (x >> 14)) + (seed >> 5)) * 21) & mask
    x ^= x >> 28
    return (x + (x << 31)) << unused
