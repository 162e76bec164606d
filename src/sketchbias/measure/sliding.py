"""A query against every locus of a genome, each locus sketched alone."""

import numpy as np

from sketchbias.hashing.families import hash_kmers
from sketchbias.jit.compile import kernel
from sketchbias.sequences.kmers import Kmers
from sketchbias.sequences.pair import first_positions
from sketchbias.sketches.parts.windows import winnow


class Loci:
    """The stretches of `length` k-mers of a genome. The query is one of them."""

    def __init__(self, genome: Kmers, length: int) -> None:
        self.genome, self.length = genome, length
        self.ids = first_positions(genome.low, genome.high)
        self.is_locus = np.ones(genome.size - length + 1, bool)
        for stop in genome.runs[1:-1]:
            self.is_locus[max(stop - length + 1, 0) : stop] = False

    def draw(self, rng: np.random.Generator) -> int:
        """The first k-mer of a random locus."""
        return int(rng.choice(np.flatnonzero(self.is_locus)))

    def jaccards(self, query: int) -> np.ndarray:
        """The true J of the locus that starts at `query` with every locus."""
        return _sliding_jaccard(self.ids, self.length, query)[self.is_locus]

    def estimates(self, query: int, w: int, family: int, seed: int) -> np.ndarray:
        """The minimizer estimate for the same pairs, under one hash function."""
        genome = self.genome
        hashes = hash_kmers(genome.low, genome.high, genome.k, family, seed)
        # Windows that span a break are harmless here: no locus holds one.
        minima, windows = winnow(hashes, np.array([0, genome.size]), w)
        ids = np.repeat(first_positions(minima), np.diff(windows, append=genome.size - w + 1))
        return _sliding_jaccard(ids, self.length - w + 1, query)[self.is_locus]


@kernel
def _sliding_jaccard(ids: np.ndarray, span: int, query: int) -> np.ndarray:
    """The Jaccard similarity of the set ids[query : query + span] with each such set."""
    in_query, copies = np.zeros(ids.size, np.uint8), np.zeros(ids.size, np.int32)
    for id_ in ids[query : query + span]:
        in_query[id_] = 1
    shared, union = 0, np.count_nonzero(in_query)
    jaccards = np.empty(ids.size - span + 1)
    for position in range(ids.size):
        entering = np.uint32(ids[position])
        copies[entering] += 1
        if copies[entering] == 1:
            shared += in_query[entering] == 1
            union += in_query[entering] == 0
        if position >= span - 1:
            jaccards[position - span + 1] = shared / union
            leaving = np.uint32(ids[position - span + 1])
            copies[leaving] -= 1
            if copies[leaving] == 0:
                shared -= in_query[leaving] == 1
                union -= in_query[leaving] == 0
    return jaccards


@kernel
def joint_counts(xs: np.ndarray, ys: np.ndarray, steps: int) -> np.ndarray:
    """How many points of the unit square lie nearest to each (i / steps, j / steps)."""
    counts = np.zeros((steps + 1, steps + 1), np.int64)
    for i in range(xs.size):
        counts[int(xs[i] * steps + 0.5), int(ys[i] * steps + 0.5)] += 1
    return counts
