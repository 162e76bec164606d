"""Choosing parameters so that different sketches store as much as each other."""

from sketchbias.limits import LIMITS

WORD_BYTES = 8


def nearest_whole(value: float, low: float, high: float) -> int:
    return round(min(max(value, low), high))


def minimizer_count(w: int, kmers: float) -> float:
    """The expected size of a minimizer sketch, the yardstick for all others."""
    return 1 + 2 * max(kmers - w, 0) / (w + 1)


def minimizer_window(size: float, kmers: float) -> int:
    """The inverse of `minimizer_count`."""
    return nearest_whole(2 * (kmers + 1) / (size + 1) - 1, *LIMITS["w"])


def scale_for(period: float) -> float:
    """A value of `scaled` that is short to write: whole, as sourmash wants it, from 100 on."""
    low, high = LIMITS["scaled"]
    scaled = round(min(max(period, low), high), 0 if period >= 100 else 2)
    return int(scaled) if scaled % 1 == 0 else scaled
