"""A substring of a genome against every locus of it, under one hash function."""

from collections.abc import Iterator, Sequence

import numpy as np

from sketchbias.errors import InputError
from sketchbias.experiments import grid
from sketchbias.experiments.base import Context, Cost, Experiment, Outcome
from sketchbias.experiments.grid import Cell
from sketchbias.hashing.families import family_number
from sketchbias.measure.sliding import Loci, joint_counts
from sketchbias.sequences.kmers import kmers_of
from sketchbias.simulate.strings import check_fits

_STEPS = 50  # bins are centred on multiples of 1 / _STEPS
_RELATED = 0.1  # loci with at least this J are the ones that a mapper would weigh


class SlidingGrid(grid.Grid):
    genome: grid.Texts = ["reference"]
    length: grid.Lengths = [985]
    k: grid.KmerLengths = [16]
    canonical: grid.Flags = [False]
    w: grid.Windows = [200]
    hash: grid.Hashes = ["splitmix64"]
    pairs: grid.Counts = [20]


class Sliding(Experiment):
    grid = SlidingGrid
    shared = ("genome", "length", "k", "w", "canonical")
    columns = ("query_start", "related_loci", "bias", "scatter")
    counted = {"loci": ("jaccard", "estimate")}

    def check(self, draw: Cell, context: Context) -> None:
        if (genome := context.genome(draw)) is None:
            raise InputError("genome cannot be 'random' in a sliding study")
        if draw["length"] < draw["w"]:
            raise InputError("length must be at least w in a sliding study")
        check_fits(genome, draw["length"], draw["k"])

    def cost(self, cell: Cell) -> Cost:
        return Cost(0.3, 0.15 * cell["pairs"], 400)  # for a bacterial genome

    def run(self, cells: Sequence[Cell], context: Context) -> Iterator[list[Outcome]]:
        draw, genome = self.draw(cells[0]), context.genome(cells[0])
        assert genome is not None
        loci = Loci(kmers_of(genome, draw["k"], draw["canonical"]), draw["length"])
        families = [family_number(cell["hash"], draw["k"]) for cell in cells]
        for number in range(cells[0]["pairs"]):
            query = loci.draw(context.rng(draw, number))
            seed = context.hash_seeds(1, draw, number)[0]
            jaccards = loci.jaccards(query)
            yield [
                _outcome(query, jaccards, loci.estimates(query, draw["w"], family, seed))
                for family in families
            ]


def _outcome(query: int, jaccards: np.ndarray, estimates: np.ndarray) -> Outcome:
    related = jaccards >= _RELATED
    errors = estimates[related] - jaccards[related]
    counts = joint_counts(jaccards, estimates, _STEPS)
    row = {"query_start": query, "related_loci": errors.size, "bias": float(errors.mean())}
    loci = {(x / _STEPS, y / _STEPS): int(counts[x, y]) for x, y in np.argwhere(counts).tolist()}
    return Outcome(row | {"scatter": float(np.sqrt(np.mean(errors**2)))}, {"loci": loci})
