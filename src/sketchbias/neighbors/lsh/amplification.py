"""AND over the rows of a table and OR over tables turn a collision law into an S-curve."""

import numpy as np
from numpy.typing import ArrayLike


def s_curve(p: ArrayLike, rows: ArrayLike, tables: ArrayLike) -> np.ndarray:
    """The chance to share a bucket in some table, if one hash collides with probability p."""
    with np.errstate(divide="ignore"):
        return -np.expm1(np.multiply(tables, np.log1p(-np.power(np.asarray(p, float), rows))))


def tables_needed(p: ArrayLike, rows: ArrayLike, recall: float) -> np.ndarray:
    """The fewest tables for which the S-curve at p reaches a recall below 1; inf if p is 0."""
    with np.errstate(divide="ignore", over="ignore"):
        ratio = np.log1p(-recall) / np.log1p(-np.power(np.asarray(p, float), rows))
    return np.maximum(np.ceil(ratio), 1)
