"""The least k-mers under each of m independent hashes, in O(n + m log m) time in place of O(nm).

Each k-mer visits random slots at the times of a Poisson process that its hash seeds. The times of
its first visits to the m slots are independent, so they serve as its m hashes (the idea of
ProbMinHash: Ertl, 2020). Only visits before a horizon can win, and most k-mers make none.
"""

import math
from collections.abc import Callable

import numpy as np

from sketchbias.hashing.families import MAX_HASH
from sketchbias.jit.compile import kernel, step
from sketchbias.sketches.parts.scatter import bin_of, draw


def race(
    runners: Callable[[int], np.ndarray], count: int, slots: int, places: int
) -> tuple[np.ndarray, np.ndarray]:
    """Some hashes, and for each slot the indices among them of its first `places` visitors.

    `runners(limit)` gives the distinct hashes up to a limit, of at least `places` and at most
    `count` in all.
    """
    horizon = slots * (math.log(slots) + 3 * places) / count
    while True:
        hashes = runners(min(int(-math.expm1(-horizon) * 1.001 * 2**64), MAX_HASH))
        times, winners = np.full((slots, places), horizon), np.full((slots, places), -1, np.int32)
        _visit(hashes, horizon, times, winners)
        if winners.min() >= 0:
            return hashes, winners
        horizon *= 2


@kernel
def _visit(hashes: np.ndarray, horizon: float, times: np.ndarray, winners: np.ndarray) -> None:
    slots, places = times.shape
    for runner in range(hashes.size):
        time, number = _wait(hashes[runner]), 0
        while time < horizon:
            slot = int(bin_of(draw(hashes[runner], number), slots))
            if time < times[slot, places - 1]:
                _enter(runner, time, times, winners, slot)
            time += _wait(draw(hashes[runner], number + 1))
            number += 2


@step
def _wait(bits: np.uint64) -> float:
    """An exponential time that grows with `bits`."""
    return -math.log(1 - np.int64(bits >> np.uint64(11)) * 2.0**-53)


@step
def _enter(runner: int, time: float, times: np.ndarray, winners: np.ndarray, slot: int) -> None:
    """Insert a visit among a slot's earliest, unless this k-mer has been there before."""
    place = times.shape[1] - 1
    for earlier in range(place):
        if winners[slot, earlier] == runner:
            return
    while place and times[slot, place - 1] > time:
        times[slot, place], winners[slot, place] = times[slot, place - 1], winners[slot, place - 1]
        place -= 1
    times[slot, place], winners[slot, place] = time, runner
