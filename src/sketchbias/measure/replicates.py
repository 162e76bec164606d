"""Sketch a pair under many hash functions, and sum up what the estimates do."""

from collections.abc import Callable

import numpy as np

from sketchbias.jit.lanes import LANES
from sketchbias.jit.threads import in_threads
from sketchbias.sequences.pair import Pair
from sketchbias.sketches.base import Sketch
from sketchbias.sketches.overlap import FEW, FEW_ELEMENTS, NOTHING_SHARED
from sketchbias.sketches.reweighting import LEAST_MINIMIZERS, weighted_ratio
from sketchbias.tables import Row

_KMERS_PER_TASK = 2**20  # enough that Python's share of a task is small


def replicate(
    pair: Pair,
    sketch: Sketch,
    family: int,
    seeds: np.ndarray,
    threads: int = 1,
    advance: Callable[[int], object] = lambda done: None,
) -> np.ndarray:
    """An OVERLAP for each seed. `advance` hears of each batch of seeds that is done."""
    size = LANES * min(max(_KMERS_PER_TASK // max(pair.ids.size, 1), 1), 256)
    batches = [seeds[start : start + size] for start in range(0, seeds.size, size)]
    overlaps = []
    for batch in in_threads(lambda some: sketch.replicate(pair, family, some), batches, threads):
        overlaps.append(batch)
        advance(batch.size)
    return np.concatenate(overlaps)


def summarize(overlaps: np.ndarray, truth: float) -> Row:
    """The measured columns. The estimate is the mean of the replicates' ratios."""
    if not (overlaps["size_a"].any() and overlaps["size_b"].any()):
        return {"note": "a sketch is empty: no run of k-mers fills a window, or it keeps too few"}
    shared, union = overlaps["shared"], overlaps["union"]
    estimates = shared[union > 0] / union[union > 0]
    mean, sd = mean_and_sd(estimates)
    size = min(overlaps["size_a"].mean(), overlaps["size_b"].mean())
    reweighted = _reweighted(overlaps)
    notes = {
        reweighted.get("note", ""): True,
        f"{np.sum(union == 0)} replicates with two empty sketches are left out": not union.all(),
        FEW_ELEMENTS: size < FEW,
        NOTHING_SHARED: not shared.any(),
        "a standard error needs two replicates": estimates.size < 2,
    }
    return reweighted | {
        "sketch_size": float(overlaps["size_a"].mean() + overlaps["size_b"].mean()) / 2,
        "sketch_shared": float(shared.mean()),
        "sketch_union": float(union.mean()),
        "sketch_union_sd": mean_and_sd(union)[1],
        "estimate": mean,
        "estimate_sd": sd,
        "bias": mean - truth,
        "bias_se": sd / estimates.size**0.5,
        "note": "; ".join(note for note, applies in notes.items() if note and applies),
    }


def _reweighted(overlaps: np.ndarray) -> Row:
    """The mean of the replicates' weighted ratios, clipped only then so that it stays unbiased."""
    ratios, union = weighted_ratio(overlaps)
    if np.isnan(union).any():
        return {}  # only minimizers have weights
    is_exact = np.array_equal(union, overlaps["union"])  # w = 1
    size = max(overlaps["size_a"].mean(), overlaps["size_b"].mean())
    if not (union > 0).any() or (size < LEAST_MINIMIZERS and not is_exact):
        return {"note": f"reweighted needs a sketch of at least {LEAST_MINIMIZERS} minimizers"}
    ratios = ratios[union > 0]
    mean, sd = mean_and_sd(ratios)
    return {
        "reweighted": min(max(mean, 0.0), 1.0),
        "reweighted_se": sd / ratios.size**0.5,
        "reweighted_sd": sd,
    }


def mean_and_sd(values: np.ndarray) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1)) if values.size > 1 else np.nan
