"""Simulated pairs under a sketch, beside everything that theory says about them."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated

from pydantic import AfterValidator, Field

from sketchbias.errors import NotApplicable
from sketchbias.experiments import grid
from sketchbias.experiments.base import Context, Cost, Counted, Experiment, Outcome
from sketchbias.experiments.grid import Axes, Cell, Values
from sketchbias.experiments.sources import SOURCES, check_source, draw_pair, length_of, source_keys
from sketchbias.hashing.families import family_number
from sketchbias.jit.lanes import LANES
from sketchbias.measure import comparison
from sketchbias.measure.comparison import Comparison
from sketchbias.schema import one_of
from sketchbias.sequences.kmers import kmers_of
from sketchbias.sequences.pair import Pair
from sketchbias.simulate.mutations import MODELS
from sketchbias.sketches.registry import Request
from sketchbias.tables import Row
from sketchbias.theory import divergence, theorems

_KEYS = ("k", "w", "canonical", "sketch", "hash", "pairs", "replicates", "configurations")
_TEXTS = ("parameters", "estimates")
_LABELS = {kind: ",".join(map(str, kind)) for kind in product(range(3), repeat=4)}
_FORMULAS = ("mash", "binomial")
_DERIVED = (
    *("sketch_union_sd", "rmse", "paper_error", "prediction_error", "noise_floor", "ratio_bound"),
    *("reweighted_bias", "reweighted_rmse"),
    *("expected_jaccard", "padded", "sparse_bound", "periodic_bias"),
    *(f"{formula}_{of}" for formula in _FORMULAS for of in ("jaccard", "estimate")),
)


def _valid_sketch(text: str) -> str:
    Request.parse(text)
    return text


class BiasGrid(grid.Grid):
    source: Annotated[list[Annotated[str, one_of("source", SOURCES)]], Values] = ["related"]
    genome: grid.Texts = ["reference"]
    length: grid.Lengths = [10_000]
    k: grid.KmerLengths = [16]
    model: Annotated[list[Annotated[str, one_of("model", MODELS)]], Values] = ["substitutions"]
    rate: grid.Fractions = []
    target: Annotated[list[Annotated[float, Field(gt=0, le=0.9)]], Values] = []
    gap: grid.Counts = []
    duplicates: grid.Flags = [False]
    canonical: grid.Flags = [False]
    w: grid.Windows = [20]
    sketch: Annotated[list[Annotated[str, AfterValidator(_valid_sketch)]], Values] = ["minimizer"]
    hash: grid.Hashes = ["splitmix64"]
    pairs: grid.Counts = [50]
    replicates: grid.Counts = [50]
    configurations: grid.Flags = [False]

    def blocks(self) -> Iterator[Axes]:
        for source in dict.fromkeys(self.source):
            yield {"source": [source]} | self.axes((*source_keys(source), *_KEYS))


class Bias(Experiment):
    grid = BiasGrid
    columns = (*(c for c in comparison.COLUMNS if c not in (*_KEYS, *_TEXTS)), *_DERIVED)
    counted = {"configurations": ("configuration", "s")}

    def draw(self, cell: Cell) -> Cell:
        return {key: cell[key] for key in ("source", *source_keys(cell["source"]))}

    def check(self, draw: Cell, context: Context) -> None:
        check_source(draw, context)

    def cost(self, cell: Cell) -> Cost:
        length, w, replicates = length_of(cell), cell["w"], cell["replicates"]
        slow_hash = 2.5 if cell["hash"] == "murmur3" else 0
        if cell["sketch"].startswith("minimizer"):
            scattered = 20 * w if cell["source"] in ("unrelated", "permuted") else w / 2
            lanes = LANES * math.ceil(replicates / LANES)
            nanoseconds = 8e5 + length * (2 * lanes * (0.65 + slow_hash) + 100 + scattered)
        else:
            nanoseconds = replicates * (3e4 + 2 * length * (0.7 + 20 / (w + 1) + slow_hash))
        drawing = 4e5 + length * (250 if cell["source"] in ("unrelated", "permuted") else 60)
        seconds = cell["pairs"] * 1e-9
        return Cost(drawing * seconds, nanoseconds * seconds, length * 1e-4 + replicates * 2e-4)

    def run(self, cells: Sequence[Cell], context: Context) -> Iterator[list[Outcome]]:
        draw = self.draw(cells[0])
        for number in range(cells[0]["pairs"]):
            two = draw_pair(draw, context, number)
            seeds = context.hash_seeds(max(cell["replicates"] for cell in cells), draw, number)
            by_strand = {
                canonical: Comparison(
                    Pair.of(*(kmers_of(bases, draw["k"], canonical) for bases in two)),
                    context.threads,
                )
                for canonical in {cell["canonical"] for cell in cells}
            }
            results = []
            for cell in cells:
                both = by_strand[cell["canonical"]]
                request, family = (
                    Request.parse(cell["sketch"]),
                    family_number(cell["hash"], cell["k"]),
                )
                w = request.windows([cell["w"]])[0]
                row = both.row(request, w, family, seeds[: cell["replicates"]])
                row |= _errors(row) | _divergences(row) | _theorems(row, cell, both)
                wanted = cell["configurations"] and "paper_c" in row and not cell.get("duplicates")
                counts = {"configurations": _configurations(both, row["w"])} if wanted else {}
                results.append(Outcome(row, counts))
            yield results


def _errors(row: Row) -> Row:
    """How far the estimate is from the truth, and each formula from the measurement."""
    if "bias" not in row:
        return {}
    bias, sd = row["bias"], row["estimate_sd"]
    reweighted_bias = row.get("reweighted", math.nan) - row["jaccard"]

    def rmse(bias: float, sd: float) -> float:
        """Of the replicates around the truth."""
        return math.hypot(bias, sd * math.sqrt(1 - 1 / row["replicates"]) if sd > 0 else 0)

    return {
        "rmse": rmse(bias, sd),
        "reweighted_bias": reweighted_bias,
        "reweighted_rmse": rmse(reweighted_bias, row.get("reweighted_sd", math.nan)),
        "paper_error": abs(bias - row.get("paper_bias", math.nan)),
        "prediction_error": abs(bias - row.get("predicted_bias", math.nan)),
        "noise_floor": row["bias_se"] * math.sqrt(2 / math.pi),  # a perfect formula's mean error
        # E[Î]/E[Û] - E[Ĵ] = Cov(Ĵ, Û)/E[Û], which Cauchy-Schwarz bounds.
        "ratio_bound": sd * row["sketch_union_sd"] / row["sketch_union"],
    }


def _divergences(row: Row) -> Row:
    jaccards = {of: row.get(of, math.nan) for of in ("jaccard", "estimate")}
    return {
        f"{formula}_{of}": value
        for formula in _FORMULAS
        for of, value in zip(
            jaccards,
            getattr(divergence, formula)(list(jaccards.values()), row["k"]).tolist(),
            strict=True,
        )
    }


def _theorems(row: Row, cell: Cell, both: Comparison) -> Row:
    length, k, w, source = both.pair.a.size, row["k"], row["w"], cell["source"]
    values: Row = {}
    if cell.get("model") == "substitutions":
        values["expected_jaccard"] = divergence.expected_jaccard(length, k, cell["rate"])
    elif "paper_bias" in row:
        values["padded"] = int(theorems.is_padded(both.theory.matching, w))
        try:
            if source == "sparse":
                values["sparse_bound"] = theorems.sparse_bound(
                    both.theory.matching, w, row["jaccard"]
                )
            if source == "periodic":
                values["periodic_bias"] = theorems.periodic_bias(length, k, w, cell["gap"])
        except NotApplicable as reason:
            values["note"] = "; ".join(filter(None, (row["note"], str(reason))))
    return values


def _configurations(both: Comparison, w: int) -> Counted:
    table = both.theory.configurations(w)
    return {(_LABELS[row[:4]], row[4]): row[5] for row in table.tolist()}
