"""Scattering hashes over the slots of an array, one at a time."""

import numpy as np

from sketchbias.jit.compile import step


@step
def draw(seed: np.uint64, number: int) -> np.uint64:
    """`splitmix64` on plain numbers, whose arithmetic is unsigned only if every operand is."""
    x = seed + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@step
def bin_of(value: np.uint64, bins: int) -> np.uint64:
    """Which of `bins` equal parts of the range a value lies in, by its top 32 bits."""
    return ((value >> np.uint64(32)) * np.uint64(bins)) >> np.uint64(32)
