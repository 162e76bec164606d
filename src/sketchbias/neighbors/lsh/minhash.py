"""MinHash signatures (Broder, 1997): for each of many hash functions, a set's least hash.

Trying every function on every token is slow for large sets. Here each token throws a Poisson(1)
number of darts, each with a random value, at random entries of the signature, and any dart beats
any ordinary hash. Only entries that no dart hit need ordinary hashes, and large sets have none.
A Poisson count makes the entries independent, so the laws of plain MinHash hold unchanged.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sketchbias.hashing.splitmix64 import splitmix64
from sketchbias.jit.compile import kernel, step
from sketchbias.jit.lanes import LANES, append, load, load_part, splat, store
from sketchbias.neighbors.lsh.families import Family, Hasher
from sketchbias.neighbors.sets import Sets

_TAILS = np.cumsum([1 / math.factorial(darts) for darts in range(16, -1, -1)])[::-1]
# A token that has thrown i darts throws another if its next hash is at most _AGAIN[i].
_AGAIN = np.append(_TAILS[1:] / _TAILS[:-1] * 2.0**64, 0).astype(np.uint64)
_UNHIT = 2**32 - 1
_DART = 2**31 - 1  # the greatest value of a dart; ordinary hashes lie above


@dataclass(frozen=True)
class MinHashes(Family):
    """For Jaccard distance. `tokens`, the mean size of a set, only informs the cost."""

    tokens: float = 100

    def collision(self, distance: ArrayLike) -> np.ndarray:
        return np.clip(np.subtract(1, distance), 0, 1)

    def draw(self, count: int, rng: np.random.Generator) -> Hasher:
        seed = rng.integers(2**64, dtype=np.uint64)
        multipliers = rng.integers(2**32, size=count + -count % LANES, dtype=np.uint32) | 1

        def signatures(sets: Sets) -> np.ndarray:
            result = np.empty((len(sets), count), np.uint32)
            room = np.empty((2, sets.sizes.max(initial=0) + LANES), np.uint64)
            _sign(sets.tokens, sets.starts, seed, multipliers, _AGAIN, *room, result)
            return result

        return signatures

    def nanoseconds(self, count: np.ndarray) -> np.ndarray:
        unhit = np.minimum(LANES * np.exp(-self.tokens / count), 1)
        return self.tokens * (0.8 + 0.012 * count * unhit) + 0.3 * count


@kernel
def _sign(
    tokens: np.ndarray,
    starts: np.ndarray,
    seed: np.uint64,
    multipliers: np.ndarray,
    again: np.ndarray,
    hashes: np.ndarray,
    darts: np.ndarray,
    signatures: np.ndarray,
) -> None:
    count = signatures.shape[1]
    least = np.zeros(multipliers.size, np.uint32)
    for row in range(len(signatures)):
        for j in range(count):
            least[j] = _UNHIT
        size = starts[row + 1] - starts[row]
        flying = 0
        for i in range(0, size, LANES):
            inside = (1 << min(size - i, LANES)) - 1
            values = splitmix64(load_part(tokens, starts[row] + i, inside), splat(seed))
            store(hashes, i, values)
            flying = append(darts, flying, (values <= again[0]) & inside, values)
        thrown = 0
        while flying:
            thrown += 1
            flying = _throw(darts, flying, seed, again[thrown], least, count)
        if size:
            _hash_unhit(hashes, size, multipliers, least)
        for j in range(count):
            signatures[row, j] = least[j]


@step
def _throw(
    darts: np.ndarray, flying: int, seed: np.uint64, again: np.uint64, least: np.ndarray, count: int
) -> int:
    """Land each dart, then replace the darts by those of the tokens that throw again."""
    for i in range(flying):
        dart = darts[i]
        entry = (dart & np.uint64(2**32 - 1)) * np.uint64(count) >> np.uint64(32)
        least[entry] = min(least[entry], np.uint32(dart >> np.uint64(24) & np.uint64(_DART)))
    kept = 0
    for i in range(0, flying, LANES):
        values = splitmix64(load(darts, i), splat(seed))
        kept = append(darts, kept, (values <= again) & ((1 << min(flying - i, LANES)) - 1), values)
    return kept


@step
def _hash_unhit(hashes: np.ndarray, size: int, multipliers: np.ndarray, least: np.ndarray) -> None:
    """Tokens are well mixed by now, so one multiplication makes each further hash function."""
    for i in range(size, size + 3):  # a repeated token changes nothing, and four go at a time
        hashes[i] = hashes[0]
    for j in range(0, least.size, LANES):
        if load(least, j) == _UNHIT:
            factors, low = load(multipliers, j), load(least, j) | _UNHIT
            for i in range(0, size, 4):
                four = hashes[i:]
                first = min(factors * four[0], factors * four[1])
                low = min(low, min(first, min(factors * four[2], factors * four[3])))
            store(least, j, min(load(least, j), low >> 1 | _DART + 1))
