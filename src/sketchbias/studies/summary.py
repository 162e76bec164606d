"""A cell's row of summary.tsv, from the rows of its pairs."""

from collections.abc import Sequence

import numpy as np

from sketchbias.experiments.base import Experiment
from sketchbias.tables import Row


def summarize(rows: Sequence[Row], experiment: Experiment) -> Row:
    """Each column's mean and its standard error across pairs.

    A measurement is missing if any pair lacks it. A prediction needs half of the pairs.
    """
    names = experiment.averaged
    values = np.array([[row[name] for name in names] for row in rows], float)
    # A single pair has only the error of its replicates.
    summary = {f"{name}_se": rows[0].get(f"{name}_se") for name in names} | _means(names, values)
    notes = [note for row in rows for note in (row.get("note") or "").split("; ")]
    for name in experiment.predicted:
        known = values[~np.isnan(values[:, names.index(name)]), names.index(name), None]
        if len(rows) / 2 <= len(known) < len(rows):
            summary |= _means([name], known)
            notes.append(f"{name} is the mean of {len(known)} of the {len(rows)} pairs")
    return summary | {"note": "; ".join(filter(None, dict.fromkeys(notes)))}


def _means(names: Sequence[str], values: np.ndarray) -> Row:
    means = dict(zip(names, values.mean(axis=0).tolist(), strict=True))
    if len(values) > 1:
        errors = (values.std(axis=0, ddof=1) / len(values) ** 0.5).tolist()
        means |= {f"{name}_se": error for name, error in zip(names, errors, strict=True)}
    return means
