"""The default family: a strong bijection on 64 bits (Steele, Lea and Flood, 2014)."""

from sketchbias.jit.compile import step
from sketchbias.jit.lanes import Lanes


@step
def splitmix64(code: Lanes, seed: Lanes) -> Lanes:
    """Output number `code`, counted from 0, of the SplitMix64 generator started at `seed`."""
    x = seed + (code + 1) * 0x9E3779B97F4A7C15
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB
    return x ^ (x >> 31)
