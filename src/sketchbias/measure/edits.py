"""Edit similarity, for which Order MinHash is a proxy."""

import numpy as np

LONGEST = 100_000  # bases; the time is quadratic


def edit_similarity(a: np.ndarray, b: np.ndarray) -> float | None:
    """1 - the Levenshtein distance / the greater length, for arrays of bases."""
    from rapidfuzz.distance import Levenshtein

    if max(a.size, b.size) > LONGEST:
        return None
    return Levenshtein.normalized_similarity(a.tobytes(), b.tobytes())
