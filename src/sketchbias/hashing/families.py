"""Choosing a family by name, and hashing k-mers with it."""

import numpy as np

from sketchbias.errors import InputError, unknown
from sketchbias.hashing.minimap2 import minimap2
from sketchbias.hashing.murmur3 import murmur3
from sketchbias.hashing.splitmix64 import splitmix64
from sketchbias.jit.compile import kernel, step
from sketchbias.jit.lanes import LANES, Lanes, append, first_lanes, load_part, splat, store
from sketchbias.limits import HASHES

SPLITMIX64, MINIMAP2, MURMUR3, MURMUR3_32 = range(4)  # the last: its low half, as Mash uses
MAX_HASH = 2**64 - 1


def family_number(name: str, k: int) -> int:
    """The number by which kernels know a family."""
    if name not in HASHES:
        raise unknown("hash", name, HASHES)
    if name == "minimap2" and k > 32:
        raise InputError(f"the minimap2 hash takes k up to 32, not {k}")
    return HASHES.index(name)


@step
def hash_lanes(family: int, k: int, low: Lanes, high: Lanes, seed: Lanes) -> Lanes:
    """Lanes may differ in the k-mer, in the seed or in both. `high` counts only if k > 32."""
    if family == SPLITMIX64:
        return splitmix64(low ^ splitmix64(high, seed) if k > 32 else low, seed)
    if family == MINIMAP2:
        return minimap2(low, k, seed)
    return murmur3(low, high, k, seed) << (32 if family == MURMUR3_32 else 0)


def hash_kmers(
    low: np.ndarray, high: np.ndarray, k: int, family: int, seed: int, limit: int = MAX_HASH
) -> np.ndarray:
    """The hashes under one seed, in order, without those above `limit`."""
    hashes = np.empty(low.size, np.uint64)  # pages that stay unused cost nothing
    return hashes[: _hash_kmers(low, high, k, family, np.uint64(seed), np.uint64(limit), hashes)]


@kernel
def _hash_kmers(
    low: np.ndarray,
    high: np.ndarray,
    k: int,
    family: int,
    seed: np.uint64,
    limit: np.uint64,
    hashes: np.ndarray,
) -> int:
    if family == SPLITMIX64 and k <= 32:  # as constants, they leave nothing else in the loop
        return _hash_all(low, high, 32, SPLITMIX64, seed, limit, hashes)
    return _hash_all(low, high, k, family, seed, limit, hashes)


@step
def _hash_all(
    low: np.ndarray,
    high: np.ndarray,
    k: int,
    family: int,
    seed: np.uint64,
    limit: np.uint64,
    hashes: np.ndarray,
) -> int:
    count = 0
    for i in range(0, low.size, LANES):
        inside = first_lanes(low.size - i)
        upper = load_part(high, i, inside) if k > 32 else splat(0)
        values = hash_lanes(family, k, load_part(low, i, inside), upper, splat(seed))
        kept = (values <= limit) & inside
        if limit == ~np.uint64(0) and i + LANES <= low.size:
            store(hashes, i, values)
            count += LANES
        elif limit >> np.uint64(57) or kept:  # the test pays only where it seldom succeeds
            count = append(hashes, count, kept, values)
    return count
