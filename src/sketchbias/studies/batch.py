"""Compute one batch of cells. Each becomes a line: its key, a tab, and its tables as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import orjson

from sketchbias.experiments.base import Context, Experiment, Outcome
from sketchbias.experiments.grid import Cell
from sketchbias.experiments.registry import experiment_named
from sketchbias.studies.plan import Batch, sharing_pairs
from sketchbias.tables import Row, Tables, whole_file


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
    tables = {"pairs": rows, "summary": [_summary(rows, experiment.averaged)]}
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


def _summary(rows: Sequence[Row], names: Sequence[str]) -> Row:
    """Each column's mean and its standard error across pairs; NA if any pair lacks the value."""
    values = np.array([[row[name] for name in names] for row in rows], float)
    summary = dict(zip(names, values.mean(axis=0).tolist(), strict=True))
    if len(rows) > 1:
        errors = (values.std(axis=0, ddof=1) / len(rows) ** 0.5).tolist()
    else:  # a single pair has only the error of its replicates
        errors = [rows[0].get(f"{name}_se") for name in names]
    summary |= {f"{name}_se": error for name, error in zip(names, errors, strict=True)}
    notes = dict.fromkeys(note for row in rows for note in (row.get("note") or "").split("; "))
    return summary | {"note": "; ".join(filter(None, notes))}
