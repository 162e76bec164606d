"""The conditions and closed forms of Theorems 2 to 4 of Belbasi et al. (2022)."""

import numpy as np

from sketchbias.errors import NotApplicable
from sketchbias.theory.matching import Matching


def is_padded(matching: Matching, w: int) -> bool:
    """Nothing is shared among the first or last w k-mers. Theorem 2: then ℬ < 0 if 0 < J < 1."""
    return all(
        not matched.size or (matched[0] >= w and matched[-1] < size - w)
        for matched, size in _matched_positions(matching)
    )


def sparse_bound(matching: Matching, w: int, jaccard: float) -> float:
    """Theorem 3: an upper bound on ℬ, for padded pairs with matches at least 2w - 1 apart."""
    gaps = (np.diff(matched) for matched, _ in _matched_positions(matching))
    if not is_padded(matching, w) or any((gap < 2 * w - 1).any() for gap in gaps):
        raise NotApplicable("Theorem 3 needs a padded pair with matches at least 2w - 1 apart")
    return -jaccard * (3 * w * w - 3 * w) / (8 * w * w - 2)


def periodic_bias(length: int, k: int, w: int, gap: int) -> float:
    """Theorem 4: ℬ when bases k - 1, k - 1 + gap, … are substituted in `length` k-mers."""
    periods, rest = divmod(length - k, gap)
    if rest or gap <= w + 2 * k:
        raise NotApplicable("Theorem 4 needs gap > w + 2k, and a length of whole gaps plus k")
    h = (w + 1) * (1 - 2 * sum(1 / n for n in range(w + 1, 2 * w + 1))) / 2
    union = periods * (gap + k) + 2 * k
    return 2 * periods * length * h / ((union - periods * h) * union)


def _matched_positions(matching: Matching) -> list[tuple[np.ndarray, int]]:
    in_a = np.flatnonzero(matching.partners >= 0)
    return [(in_a, matching.runs_a[-1]), (np.sort(matching.partners[in_a]), matching.runs_b[-1])]
