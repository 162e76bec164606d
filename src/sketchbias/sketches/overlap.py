"""What comparing two sketches yields, and what a reader must be told about it."""

from typing import NamedTuple

import numpy as np

FEW = 10  # sketch elements
FEW_ELEMENTS = f"a sketch has fewer than {FEW} elements, so its estimate says little"
NOTHING_SHARED = "the sketches share nothing, which only says that J is small"


class Overlap(NamedTuple):
    """Sizes count the words stored. Only minimizers have weights."""

    size_a: float
    size_b: float
    shared: float
    weight_a: float
    weight_b: float
    weight_shared: float
    union: float


OVERLAP = np.dtype([(name, float) for name in Overlap._fields])  # many, in an array


def unweighted(size_a: float, size_b: float, shared: float, union: float) -> Overlap:
    return Overlap(size_a, size_b, shared, np.nan, np.nan, np.nan, union)
