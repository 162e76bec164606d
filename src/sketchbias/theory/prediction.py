"""All that theory says about one pair at one window size."""

import numpy as np

from sketchbias.errors import NotApplicable
from sketchbias.tables import Row
from sketchbias.theory.configurations import Matching
from sketchbias.theory.exact import expected_shared, expected_size
from sketchbias.theory.paper import paper_bias, paper_c, paper_d


def predict(counts: np.ndarray, matching: Matching, jaccard: float, w: int) -> Row:
    """The columns that theory fills, with a `note` on those that it cannot."""
    shared = expected_shared(counts, w)
    union = expected_size(matching.runs_a, w) + expected_size(matching.runs_b, w) - shared
    c, d = paper_c(counts, w), paper_d(counts)
    row: Row = {"expected_shared": shared, "predicted_bias": shared / union - jaccard}
    row |= {"paper_c": c, "paper_d": d}
    try:
        return row | {"paper_bias": paper_bias(c, d, matching, w)}
    except NotApplicable as reason:
        return row | {"note": str(reason)}
