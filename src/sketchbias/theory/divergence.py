"""From a Jaccard similarity to the fraction of bases that differ, and back."""

import numpy as np
from numpy.typing import ArrayLike


def mash(jaccard: ArrayLike, k: int) -> np.ndarray:
    """Mash's distance, from a Poisson model (Ondov et al., 2016). Like Mash, at most 1."""
    with np.errstate(divide="ignore"):
        return np.minimum(-np.log(surviving(jaccard)) / k, 1) + 0.0  # never -0.0


def binomial(jaccard: ArrayLike, k: int) -> np.ndarray:
    """The rate at which independent substitutions give this J: the paper's "Poisson-adjusted"."""
    return 1 - surviving(jaccard) ** (1 / k)


def surviving(jaccard: ArrayLike) -> np.ndarray:
    """The fraction of a sequence's k-mers that another of its length shares."""
    jaccard = np.asarray(jaccard, float)
    return 2 * jaccard / (1 + jaccard)


def expected_jaccard(length: int, k: int, rate: float) -> float:
    """E[J] for `length` k-mers under substitutions, to second order in the surviving fraction."""
    q = (1 - rate) ** k
    lags = np.arange(1, min(k, length))
    covariance = 2 * q * ((length - lags) * ((1 - rate) ** lags - q)).sum()  # Blanca et al., 2022
    variance = (length * q * (1 - q) + covariance) / length**2
    return float(q / (2 - q) + 2 * variance / (2 - q) ** 3)
