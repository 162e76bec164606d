"""The columns that a study of the bias adds to those of `compare`."""

import math

from sketchbias.errors import NotApplicable
from sketchbias.experiments.grid import Cell
from sketchbias.measure.comparison import Comparison
from sketchbias.tables import Row
from sketchbias.theory import divergence, theorems

_FORMULAS = {"mash": divergence.mash, "binomial": divergence.binomial}
COLUMNS = (
    *("sketch_union_sd", "rmse", "paper_error", "prediction_error", "noise_floor", "ratio_bound"),
    *("reweighted_bias", "reweighted_rmse", "sketch_bytes", "longest_gap", "edit_similarity"),
    *("expected_jaccard", "padded", "sparse_bound", "periodic_bias"),
    *(f"{formula}_{of}" for formula in _FORMULAS for of in ("jaccard", "estimate")),
)


def derive(row: Row, cell: Cell, both: Comparison) -> Row:
    return _errors(row) | _divergences(row) | _theorems(row, cell, both)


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
    if row.get("estimates", "jaccard") != "jaccard":
        return {}
    return {
        f"{name}_{of}": float(formula(row.get(of, math.nan), row["k"]))
        for name, formula in _FORMULAS.items()
        for of in ("jaccard", "estimate")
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
