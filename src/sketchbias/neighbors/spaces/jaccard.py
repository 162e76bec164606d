"""Sets under Jaccard distance, 1 - J. An empty set has no distance to anything."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sketchbias.errors import InputError
from sketchbias.jit.compile import kernel, step
from sketchbias.neighbors.exact_match.postings import Postings
from sketchbias.neighbors.lsh.families import Family
from sketchbias.neighbors.lsh.minhash import MinHashes
from sketchbias.neighbors.results import Candidates
from sketchbias.neighbors.sets import Sets
from sketchbias.neighbors.spaces.base import Space
from sketchbias.neighbors.spaces.vectors import as_table
from sketchbias.sketches.base import merge_counts


class Jaccard(Space):
    def __init__(self, given: Any, name: str) -> None:
        self.columns: int | None = None
        self.items = self.prepare(given, name)
        self.sizes = self.items.sizes
        self.tokens = float(self.sizes.mean())
        self.pair_nanoseconds = 30 + 3 * self.tokens

    def prepare(self, given: Any, name: str) -> Sets:
        if hasattr(given, "shape"):
            given = self._flags(as_table(given, name), name)
        sets = given if isinstance(given, Sets) else Sets.of(given)
        if not sets.tokens.size:
            raise InputError(f"{name}: every set is empty")
        if empty := np.count_nonzero(sets.sizes == 0):
            warnings.warn(
                f"{name}: {empty:,} of {len(sets):,} items have no k-mer or other member, and so no neighbours",
                stacklevel=1,
            )
        return sets

    def matrix(self, queries: Sets) -> np.ndarray:
        index = self._holders
        groups = index.find(queries.tokens)
        distances = np.zeros((len(queries), len(self)))
        _through_index(queries.starts, groups, index.starts, index.values, self.sizes, distances)
        return distances

    def distances(self, queries: Sets, candidates: Candidates) -> np.ndarray:
        sets = self.items
        return _by_merging(queries.tokens, queries.starts, sets.tokens, sets.starts, *candidates)

    def families(self, radius: float) -> Sequence[Family]:
        return [MinHashes(self.tokens)]

    def warm_up(self) -> None:
        _ = self._holders

    def scan_nanoseconds(self, queries: int) -> float:
        # The same token in two random sets is what makes the index work.
        rows = np.linspace(0, len(self) - 1, min(len(self), 32, int(1e6 / self.tokens) + 2))
        _, counts = np.unique(self.items[rows.astype(int)].tokens, return_counts=True)
        shared = float((counts * (counts - 1)).sum()) / rows.size**2
        return 50 * self.tokens * len(self) + queries * (
            150 * self.tokens + len(self) * (1.5 + 0.7 * shared)
        )

    @cached_property
    def _holders(self) -> Postings:
        """The sets that hold each token."""
        return Postings(self.items.tokens, np.repeat(np.arange(len(self)), self.sizes))

    def _flags(self, table: np.ndarray, name: str) -> Sets:
        if not np.all((table == 0) | (table == 1)):
            raise InputError(f"{name}: for Jaccard distance, a table must hold only 0 and 1")
        self.columns = self.columns or table.shape[1]
        if table.shape[1] != self.columns:
            raise InputError(f"{name}: has {table.shape[1]} columns, not the data's {self.columns}")
        return Sets.of_flags(table)


@kernel
def _through_index(
    query_starts: np.ndarray,
    groups: np.ndarray,
    starts: np.ndarray,
    holders: np.ndarray,
    sizes: np.ndarray,
    distances: np.ndarray,
) -> None:
    for query in range(len(distances)):
        row, own = distances[query], groups[query_starts[query] : query_starts[query + 1]]
        for group in own:
            if group >= 0:
                for i in range(starts[group], starts[group + 1]):
                    row[np.uint64(holders[np.uint64(i)])] += 1
        for item in range(row.size):
            row[item] = _distance(row[item], own.size, sizes[item])


@kernel
def _by_merging(
    query_tokens: np.ndarray,
    query_starts: np.ndarray,
    tokens: np.ndarray,
    set_starts: np.ndarray,
    starts: np.ndarray,
    items: np.ndarray,
) -> np.ndarray:
    distances = np.empty(items.size)
    for query in range(starts.size - 1):
        a = query_tokens[query_starts[query] : query_starts[query + 1]]
        for i in range(starts[query], starts[query + 1]):
            b = tokens[set_starts[items[i]] : set_starts[items[i] + 1]]
            distances[i] = _distance(float(merge_counts(a, b, a.size + b.size)[0]), a.size, b.size)
    return distances


@step
def _distance(shared: float, size_a: int, size_b: int) -> float:
    union = size_a + size_b - shared
    return (union - shared) / union if min(size_a, size_b) else np.nan
