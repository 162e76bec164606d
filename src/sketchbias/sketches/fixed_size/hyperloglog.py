"""HyperLogLog (Flajolet et al., 2007), the sketch of Dashing. It is consistent."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from sketchbias.hashing.families import MINIMAP2
from sketchbias.jit.compile import kernel
from sketchbias.sequences.kmers import Kmers
from sketchbias.sketches.base import Sketch
from sketchbias.sketches.fixed_size.hyperloglog_sizes import (
    count_pairs,
    inclusion_exclusion,
    most_likely,
)
from sketchbias.sketches.overlap import Overlap, unweighted
from sketchbias.sketches.parts.blocks import blocks
from sketchbias.sketches.parts.scatter import draw
from sketchbias.sketches.sizing import WORD_BYTES, nearest_whole


@dataclass(frozen=True)
class HyperLogLog(Sketch):
    """2**`p` one-byte registers. Each remembers the most leading zeros among its hashes."""

    name = "hyperloglog"
    ranges = {"p": (4, 28)}
    p: int = 14
    joint: bool = True  # Ertl's joint likelihood; else inclusion-exclusion, which is noisier

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        return cls(nearest_whole(math.log2(size * WORD_BYTES), *cls.ranges["p"]))

    def build(self, kmers: Kmers, family: int, seed: int) -> np.ndarray:
        registers = np.zeros(2**self.p if kmers.size else 0, np.uint8)
        for block in blocks(kmers):
            _raise_registers(
                self.hashes(block, family, seed), family == MINIMAP2, self.p, registers
            )
        return registers.view(np.uint64)

    def overlap(self, a: np.ndarray, b: np.ndarray) -> Overlap:
        """`shared` and `union` estimate numbers of k-mers."""
        if not (a.size and b.size):
            return unweighted(a.size, b.size, 0, max(a.size, b.size))
        counts = count_pairs(
            *(np.require(x, requirements=["C", "W"]).view(np.uint8) for x in (a, b))
        )
        only_a, only_b, shared = (most_likely if self.joint else inclusion_exclusion)(counts)
        return unweighted(a.size, b.size, shared, only_a + only_b + shared)


@kernel
def _raise_registers(hashes: np.ndarray, remix: bool, p: int, registers: np.ndarray) -> None:
    stop = np.uint64(1 << (p - 1))  # caps the count at the 64 - p bits that are left
    for hashed in hashes:
        value = draw(hashed, 0) if remix else hashed  # minimap2's hash fills only 2k bits
        index = value >> np.uint64(64 - p)
        level = np.uint8(leading_zeros((value << np.uint64(p)) | stop) + np.uint64(1))
        registers[index] = max(registers[index], level)
