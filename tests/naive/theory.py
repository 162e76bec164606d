"""The matching graph, cell by cell. Sequences are lists of runs of k-mers."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

from naive.sketches import minimizer


def configurations(runs_a, runs_b, w):
    def cells(runs):
        return [run[i : i + w + 1] for run in runs for i in range(len(run) - w)]

    def ends(x, y):
        left = 0 if x[0] == y[0] else 1 if x[0] in y[1:] else 2
        return left, 0 if x[-1] == y[-1] else 1 if x[-1] in y[1:-1] else 2

    return Counter(
        (*ends(x, y), *ends(y, x), len(set(x[1:]) & set(y[1:])))
        for x in cells(runs_a)
        for y in cells(runs_b)
    )


def expected_shared(runs_a, runs_b, w):
    """The mean number of shared minimizers over every order of the k-mers."""
    distinct = sorted({x for run in runs_a + runs_b for x in run})
    counts = []
    for order in permutations(range(len(distinct))):
        rank = dict(zip(distinct, order, strict=True))
        a, b = (minimizer([[rank[x] for x in run] for run in s], w) for s in (runs_a, runs_b))
        counts.append(len(a & b))
    return Fraction(sum(counts), len(counts))
