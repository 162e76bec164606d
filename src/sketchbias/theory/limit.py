"""Ĵ∞: the minimizer Jaccard of long sequences under substitutions. See docs/divergence.md."""

import numpy as np
from numpy.polynomial.laguerre import laggauss
from numpy.typing import ArrayLike

_NODES = 12  # the integrand mixes exponentials of like rates, so these give 11 digits
_CELLS = 2**23  # of each working array


def limit_jaccard(rate: ArrayLike, k: int, w: int) -> np.ndarray:
    """What the minimizer Jaccard converges to when each base is substituted at this rate."""
    shared = (1 - np.asarray(rate, float)) ** k * retention(rate, k, w)
    return shared / (2 - shared)


def retention(rate: ArrayLike, k: int, w: int) -> np.ndarray:
    """The chance that a minimizer of one sequence, if it survives, is one of the other too."""
    rates = np.asarray(rate, float)
    scale = np.sqrt(w * (2 * w + 2))  # two windows hold from w to 2w + 2 distinct k-mers
    nodes, weights = laggauss(_NODES)
    above = np.exp(-nodes / scale)
    weights = weights * np.exp(nodes) * above / scale
    parts = np.array_split(rates.reshape(-1, 1), rates.size * _NODES * w // _CELLS + 1)
    both = np.concatenate([_chosen_in_both(part, above, k, w) @ weights for part in parts])
    return both.reshape(rates.shape) * (w + 1) / 2


def _chosen_in_both(rate: np.ndarray, above: np.ndarray, k: int, w: int) -> np.ndarray:
    """The chance that both sequences choose a shared k-mer that a fraction `above` exceed."""
    g = _discounts(rate, above, k, w)
    u = g * (1 - above)
    u[0] = 1

    def convolved(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.einsum("m...,m...->...", left, right[::-1])

    total = 2 * convolved(u, u.cumsum(0)) - convolved(g, g) + above**2 * convolved(g[1:], g[1:])
    return above ** (2 * w - 2) * total


def _discounts(rate: np.ndarray, above: np.ndarray, k: int, w: int) -> np.ndarray:
    """g[m] = E[above ** -S], where S of the m k-mers after a surviving one survive too."""
    g = np.ones((w, rate.size, above.size))
    go_on, start_anew, gain = (1 - rate) / above, rate * (1 - rate) ** k, 1 / above - 1
    survives = above  # the part of g[m - 1] in which k-mer m survives
    for m in range(1, w):
        survives = go_on * survives
        if m > k:
            survives += start_anew * g[m - k - 1]
        g[m] = g[m - 1] + gain * survives
    return g
