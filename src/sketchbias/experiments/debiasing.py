"""The corrections side by side: their bias, their spread, and the coverage of their intervals."""

from collections.abc import Iterator, Sequence
from math import nan
from typing import Annotated

import numpy as np

from sketchbias.experiments import grid
from sketchbias.experiments.base import Context, Cost, Outcome
from sketchbias.experiments.grid import Axes, Cell, Values
from sketchbias.experiments.sources import Simulated, draw_pair, source_keys
from sketchbias.hashing.families import SPLITMIX64
from sketchbias.schema import one_of
from sketchbias.sequences.kmers import kmers_of
from sketchbias.sequences.pair import Pair
from sketchbias.simulate.mutations import MODELS
from sketchbias.sketches.overlap import OVERLAP
from sketchbias.sketches.request import Request
from sketchbias.sketches.reweighting import LEAST_MINIMIZERS, ratio_se, weight_sums, weighted_ratio
from sketchbias.tables import Row
from sketchbias.theory.debiasing import Z95, debiased, interval
from sketchbias.theory.divergence import binomial

_SKETCH_OF = {
    "plain": "minimizer",
    "debiased": "minimizer",
    "reweighted": "minimizer",
    "minhash": "minhash",
    "fracminhash": "fracminhash",
}


class DebiasingGrid(grid.Grid):
    source: Annotated[list[Annotated[str, one_of("source", ("related", "repetitive"))]], Values] = [
        "related"
    ]
    genome: grid.Texts = ["random"]
    length: grid.Lengths = [30_000]
    k: grid.KmerLengths = [21]
    model: Annotated[list[Annotated[str, one_of("model", MODELS)]], Values] = ["substitutions"]
    rate: grid.Fractions = []
    duplicates: grid.Flags = [True]
    w: grid.Windows = [50]
    method: Annotated[list[Annotated[str, one_of("method", _SKETCH_OF)]], Values] = list(_SKETCH_OF)
    pairs: grid.Counts = [200]
    replicates: grid.Counts = [4]

    def blocks(self) -> Iterator[Axes]:
        for source in dict.fromkeys(self.source):
            keys = (*source_keys(source), "w", "method", "pairs", "replicates")
            yield {"source": [source]} | self.axes(keys)


class Debiasing(Simulated):
    grid = DebiasingGrid
    columns = ("jaccard", "bias", "spread", "rmse", "coverage", "divergence_bias", "note")

    def cost(self, cell: Cell) -> Cost:
        each = 2e5 + cell["replicates"] * (5e4 + cell["length"] * (2 + 60 / cell["w"]))
        seconds = cell["pairs"] * 1e-9
        return Cost((3e5 + 35 * cell["length"]) * seconds, each * seconds, cell["length"] * 1e-4)

    def run(self, cells: Sequence[Cell], context: Context) -> Iterator[list[Outcome]]:
        draw = self.draw(cells[0])
        for number in range(cells[0]["pairs"]):
            two = draw_pair(draw, context, number)
            pair = Pair.of(*(kmers_of(bases, draw["k"], canonical=False) for bases in two))
            seeds = context.hash_seeds(max(cell["replicates"] for cell in cells), draw, number)
            yield [Outcome(_row(cell, pair, seeds[: cell["replicates"]])) for cell in cells]


def _row(cell: Cell, pair: Pair, seeds: np.ndarray) -> Row:
    method, k = cell["method"], cell["k"]
    sketch = Request.parse(_SKETCH_OF[method]).sketch(
        cell["w"], (pair.kmers_a + pair.kmers_b) / 2, k
    )
    built = [[sketch.build(x, SPLITMIX64, seed) for x in (pair.a, pair.b)] for seed in seeds]
    sizes = [values.size for two in built for values in two]
    if not all(sizes) or (method == "reweighted" and min(sizes) < LEAST_MINIMIZERS):
        return {"note": "the sketches are too small for this method"}
    overlaps = np.array([sketch.overlap(a, b) for a, b in built], OVERLAP)
    if method == "reweighted":
        estimates, union = weighted_ratio(overlaps)
        squares = [weight_sums(a, b, np.intersect1d(a, b, True), cell["w"], 2) for a, b in built]
        errors = ratio_se(estimates, union, np.transpose(squares))
    else:
        estimates = overlaps["shared"] / overlaps["union"]
        errors = np.sqrt(estimates * (1 - estimates) / overlaps["union"])
    covered = abs(estimates - pair.jaccard) <= Z95 * errors
    if method == "debiased":  # its interval is for the mutation rate, not for this pair's J
        low, high = interval(estimates, k, cell["w"], pair.a.size)
        covered = (low <= cell["rate"]) & (cell["rate"] <= high)
        surviving = (1 - debiased(estimates, k, cell["w"])) ** k
        estimates = surviving / (2 - surviving)
    return {
        "jaccard": pair.jaccard,
        "bias": float(estimates.mean()) - pair.jaccard,
        "spread": _unbiased_sd(estimates),
        "rmse": float(np.sqrt(np.mean((estimates - pair.jaccard) ** 2))),
        "coverage": float(covered.mean()),
        "divergence_bias": float(
            binomial(estimates.clip(0, 1), k).mean() - binomial(pair.jaccard, k)
        ),
    }


def _unbiased_sd(values: np.ndarray) -> float:
    """The usual one runs low on a few values, and would stay low in the mean over pairs."""
    degrees = values.size - 1
    return float(values.std(ddof=1)) * (1 + 1 / (4 * degrees)) if degrees else nan
