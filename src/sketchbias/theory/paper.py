"""The closed form of Belbasi et al. (2022): the sums 𝒞 and 𝒟, and the bias ℬ."""

import numpy as np

from sketchbias.errors import NotApplicable
from sketchbias.theory.configurations import ENDS, FIRST
from sketchbias.theory.matching import Matching


def paper_c(counts: np.ndarray, w: int) -> float:
    """𝒞, which lies within 2 below the expected number of shared minimizers."""
    s = counts["s"].astype(float)
    t0 = 1 / (2 * w - s)
    t1 = t0 / (2 * w - s + 1)
    t2 = t1 / (2 * w - s + 2)
    weights = {  # by the digits a_left, a_right, b_left, b_right; any other weighs nothing
        "1010 1020 2010": t0,
        "2111 2211 1121 1122": t1,
        "0000": 2 * w * t1,
        "0101 0102 0201 0202": s * t1,
        "2222": 2 * s * t2,
        "2121": 4 * w * t2,
        "2122 2221": (s + 2 * w) * t2,
        "2020": (6 * w - s + (2 * w - s) ** 2) * t2,
    }
    digits = sum(counts[name] * 10 ** (3 - i) for i, name in enumerate(ENDS))
    cases = [np.any([digits == int(kind) for kind in kinds.split()], axis=0) for kinds in weights]
    return float((np.select(cases, list(weights.values())) * counts["count"]).sum())


def paper_d(counts: np.ndarray) -> int:
    """𝒟: the matches that lie past the first window of both sequences."""
    inner = (counts["a_left"] != FIRST) & (counts["b_left"] != FIRST)
    return int(counts["count"][inner & (counts["a_right"] == 0)].sum())


def paper_bias(c: float, d: int, matching: Matching, w: int) -> float:
    """ℬ, the paper's approximation of the bias."""
    if matching.runs_a.size != 2 or not np.array_equal(matching.runs_a, matching.runs_b):
        raise NotApplicable("paper_bias needs two unbroken sequences of equal length")
    length = matching.partners.size
    return c / (4 * length / (w + 1) - c) - d / (2 * length - d)
