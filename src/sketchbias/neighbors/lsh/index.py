"""The one LSH index: any family, amplified by AND and OR, with every candidate checked exactly."""

import numpy as np

from sketchbias.jit.threads import in_threads
from sketchbias.neighbors.lsh.buckets import Buckets
from sketchbias.neighbors.lsh.tuning import Design
from sketchbias.neighbors.results import Candidates, Goal, Neighbors
from sketchbias.neighbors.spaces.base import Items, Space, slices
from sketchbias.seeds import stream

_HASHES = 2**17  # computed at a time, so that they stay in the cache


class LSH:
    def __init__(
        self, space: Space, design: Design, recall: float, seed: int, threads: int = 1
    ) -> None:
        self.space, self.design, self.recall = space, design, recall
        count = design.rows * design.tables
        self.hasher = design.family.draw(count, stream(seed, "lsh"))
        self.buckets = Buckets(design.rows, design.tables)
        blocks = slices(len(space), max(min(_HASHES // count, len(space) // threads), 1))
        keys = in_threads(lambda rows: self._keys(space.items[rows]), blocks, threads)
        self.buckets.fill(keys, threads)

    def candidates(self, queries: Items) -> Candidates:
        return self.buckets.candidates(self._keys(queries))

    def search(self, queries: Items, own: np.ndarray, goal: Goal) -> Neighbors:
        """A query whose neighbours lie too far for the tables to promise the recall is scanned."""
        found = self.space.check(queries, own, goal, self.candidates(queries))
        unsure = np.flatnonzero(~self.design.covers(goal.reach(found, len(own)), self.recall))
        if not unsure.size:
            return found
        return found.replacing(unsure, self.space.scan(queries[unsure], own[unsure], goal))

    def _keys(self, items: Items) -> np.ndarray:
        return self.buckets.keys(self.hasher(items))
