"""Compute one batch of cells. Each becomes a line: its key, a tab, and its tables as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from sketchbias.experiments.base import Context, Experiment, Outcome
from sketchbias.experiments.grid import Cell
from sketchbias.experiments.registry import experiment_named
from sketchbias.files import whole_file
from sketchbias.studies.plan import Batch, sharing_pairs
from sketchbias.studies.summary import summarize
from sketchbias.tables import Tables


def run_batch(batch: Batch, output: Path, threads: int = 1) -> None:
    context = Context(batch.seed, batch.reference, threads)
    with whole_file(output) as scratch, scratch.open("wb") as out:
        for key, tables in run_cells(experiment_named(batch.experiment), batch.cells, context):
            line = orjson.dumps(tables, option=orjson.OPT_SERIALIZE_NUMPY)
            out.write(b"%s\t%s\n" % (key.encode(), line))


def run_cells(
    experiment: Experiment, cells: dict[str, Cell], context: Context
) -> Iterator[tuple[str, Tables]]:
    for group in sharing_pairs(experiment, cells):
        by_cell = zip(*experiment.run(list(group.values()), context), strict=True)
        for key, by_pair in zip(group, by_cell, strict=True):
            yield key, _combine(by_pair, experiment)


def _combine(outcomes: Sequence[Outcome], experiment: Experiment) -> Tables:
    """A cell's tables from the outcomes of its pairs."""
    rows = [
        {"pair": number} | {column: outcome.row.get(column) for column in experiment.columns}
        for number, outcome in enumerate(outcomes)
    ]
    tables = {"pairs": rows, "summary": [summarize(rows, experiment)]}
    for name, labels in experiment.counted.items():
        counted = [outcome.counts[name] for outcome in outcomes if name in outcome.counts]
        totals: Counter[tuple[object, ...]] = Counter()
        for counts in counted:
            totals.update(counts)
        tables[name] = [
            dict(zip(labels, values, strict=True), count=total / len(counted))
            for values, total in sorted(totals.items())
        ]
    return tables | experiment.conclude(rows)
