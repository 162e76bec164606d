"""Simulated pairs under a sketch, beside everything that theory says about them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Annotated

from pydantic import AfterValidator, Field

from sketchbias.experiments import derived, grid, sketch_costs
from sketchbias.experiments.base import Context, Cost, Counted, Outcome
from sketchbias.experiments.grid import Axes, Cell, Values
from sketchbias.experiments.sources import SOURCES, Simulated, draw_pair, length_of, source_keys
from sketchbias.hashing.families import family_number
from sketchbias.measure import comparison, edits
from sketchbias.measure.comparison import Comparison
from sketchbias.schema import one_of
from sketchbias.sequences.kmers import kmers_of
from sketchbias.sequences.pair import Pair
from sketchbias.simulate.mutations import MODELS
from sketchbias.sketches.base import Sketch
from sketchbias.sketches.fixed_size.order_minhash import OrderMinHash
from sketchbias.sketches.gaps import longest_gap
from sketchbias.sketches.request import Request
from sketchbias.sketches.sizing import WORD_BYTES
from sketchbias.sketches.windowed.minimizer import Minimizer

_KEYS = ("k", "w", "canonical", "sketch", "hash", "pairs", "replicates", "configurations", "gaps")
_TEXTS = ("parameters", "estimates")
_LABELS = {kind: ",".join(map(str, kind)) for kind in product(range(3), repeat=4)}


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
    gaps: grid.Flags = [False]  # measure `longest_gap`, in the first sequence and replicate

    def blocks(self) -> Iterator[Axes]:
        for source in dict.fromkeys(self.source):
            yield {"source": [source]} | self.axes((*source_keys(source), *_KEYS))


class Bias(Simulated):
    grid = BiasGrid
    columns = (*(c for c in comparison.COLUMNS if c not in (*_KEYS, *_TEXTS)), *derived.COLUMNS)
    predicted = ("predicted_bias", "paper_bias", "prediction_error", "paper_error")
    counted = {"configurations": ("configuration", "s")}

    def cost(self, cell: Cell) -> Cost:
        length, w, replicates = length_of(cell), cell["w"], cell["replicates"]
        sketch = _sketch(cell["sketch"], w, length, cell["k"])
        hashing = 2.5 if cell["hash"] == "murmur3" else 0
        nanoseconds = 1e5 + sketch_costs.nanoseconds(sketch, length, cell["k"], replicates, hashing)
        if isinstance(sketch, Minimizer):  # the theory
            scattered = 20 * w if cell["source"] in ("unrelated", "permuted") else w / 2
            nanoseconds += 6e5 + length * (100 + scattered)
        if isinstance(sketch, OrderMinHash) and length <= edits.LONGEST:
            nanoseconds += 0.03 * length**2
        nanoseconds += cell["gaps"] * (1e5 + 20 * length)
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
                row |= derived.derive(row, cell, both)
                if "sketch_size" in row:
                    row["sketch_bytes"] = WORD_BYTES * row["sketch_size"]
                    if cell["gaps"]:
                        sketch = both.sketch(request, w)
                        row["longest_gap"] = longest_gap(sketch, both.pair.a, family, seeds[0])
                if request.kind is OrderMinHash:
                    row["edit_similarity"] = edits.edit_similarity(*two)
                wanted = cell["configurations"] and "paper_c" in row and not cell.get("duplicates")
                counts = {"configurations": _configurations(both, row["w"])} if wanted else {}
                results.append(Outcome(row, counts))
            yield results


@lru_cache(1024)
def _sketch(text: str, w: int, length: int, k: int) -> Sketch:
    request = Request.parse(text)
    return request.sketch(request.windows([w])[0], length, k)


def _configurations(both: Comparison, w: int) -> Counted:
    table = both.theory.configurations(w)
    return {(_LABELS[row[:4]], row[4]): row[5] for row in table.tolist()}
