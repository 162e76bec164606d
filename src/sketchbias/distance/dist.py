"""`dist`: similarity, containment and divergence from sketches alone."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sketchbias.distance import formats
from sketchbias.distance.build import build_all, scheme_of
from sketchbias.distance.columns import Coded, Columns
from sketchbias.distance.overlaps import Block, all_overlaps
from sketchbias.distance.stored import Stored, require_comparable
from sketchbias.errors import InputError
from sketchbias.files import label
from sketchbias.jit.threads import thread_count
from sketchbias.sequences.genome import Genome
from sketchbias.sequences.reader import Source
from sketchbias.sketches.overlap import FEW, FEW_ELEMENTS, NOTHING_SHARED
from sketchbias.sketches.reweighting import (
    LEAST_MINIMIZERS,
    least_minimizers,
    ratio_se,
    weighted_ratio,
)
from sketchbias.theory.divergence import mash

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    *("name_a", "name_b", "k", "sketch", "sketch_shared", "sketch_union", "estimate", "reweighted"),
    *("containment", "divergence", "note", "containment_a", "containment_b", "reweighted_se"),
)
MAX_SKETCHES = 100_000
NO_CONTAINMENT = "this sketch gives no containment"
_NOTES = (  # the first that applies is given
    "",
    "a sketch is empty: the sequence is too short for it",
    f"reweighted, containment and divergence need {LEAST_MINIMIZERS} minimizers in a sketch",
    f"containment needs {LEAST_MINIMIZERS} minimizers in the smaller sketch",
    "this sketch does not estimate the Jaccard similarity, so it gives no divergence",
    NOTHING_SHARED,
    FEW_ELEMENTS,
    f"fewer than {FEW} elements are shared, so the values are rough",
    NO_CONTAINMENT,
)
_TRAITS = {"k": "k", "sketch": "sketch", "hash": "hash", "hash_seed": "seed", "canonical": "strand"}


def dist(*sources: Source | Stored, threads: int | None = None, **options: Any) -> "pd.DataFrame":
    """One row for each pair of sketches.

    A source is a sketch file, a sequence file, a `Genome` or a result of `sketch`. The options are
    those of `sketch`. They choose among stored sketches; sequences are sketched to match those.
    """
    import pandas as pd

    blocks = distances(collect(sources, options, threads), threads)
    decoded = ({name: np.asarray(block[name]) for name in COLUMNS} for block in blocks)
    return pd.concat(map(pd.DataFrame, decoded), ignore_index=True)


def collect(
    sources: Sequence[Source | Stored],
    options: dict[str, Any],
    threads: int | None,
    progress: bool = False,
) -> list[Stored]:
    """The sources' sketches, in order, once it is sure that they can be compared."""
    asked = scheme_of(options)
    wanted = {_TRAITS[key]: asked.traits[_TRAITS[key]] for key in options}
    loaded = [_stored_in(source, wanted) for source in sources]
    stored = [one for some in loaded for one in some]
    for other in stored:
        require_comparable(stored[0], other)
    sequences: list[Any] = [
        source for source, some in zip(sources, loaded, strict=True) if not some
    ]
    if not 2 <= len(stored) + len(sequences) <= MAX_SKETCHES:
        count = len(stored) + len(sequences)
        hint = "; a file's records form one genome" if len(sequences) == 1 else ""
        raise InputError(
            f"give from 2 to {MAX_SKETCHES:,} genomes or sketches, not {count:,}{hint}"
        )
    scheme = stored[0].scheme if stored else asked
    if ":" in str(options.get("sketch")) and scheme.sketch != asked.sketch:
        raise InputError(f"{stored[0].name} is stored as {scheme.label}, not {options['sketch']}")
    built = iter(list(build_all(sequences, scheme, threads, progress)))
    return [one for some in loaded for one in some or [next(built)]]


def _stored_in(source: Source | Stored, wanted: dict[str, Any]) -> list[Stored]:
    """The sketches of a source that have the wanted traits; none if it holds sequences."""
    if isinstance(source, Stored):
        name, found = source.name, [source]
    elif not isinstance(source, Genome) and formats.holds_sketches(source):
        name, found = label(source), formats.load(source)
    else:
        return []
    for trait, value in wanted.items():
        present = sorted({one.scheme.traits[trait] for one in found})
        if not (found := [one for one in found if one.scheme.traits[trait] == value]):
            raise InputError(f"{name}: its sketches have {trait} {_either(present)}, not {value}")
    if len(lengths := sorted({one.scheme.k for one in found})) > 1:
        raise InputError(f"{name}: its sketches have k {_either(lengths)}; choose one with -k")
    return found


def _either(values: Sequence[object]) -> str:
    return " or ".join(map(str, values))


def distances(sketches: Sequence[Stored], threads: int | None) -> Iterator[Columns]:
    """The table, some thousands of rows at a time."""
    names = [stored.name for stored in sketches]
    labels = sorted(
        {stored.scheme.label for stored in sketches}, key=lambda text: _fineness(sketches, text)
    )
    fineness = np.array([labels.index(stored.scheme.label) for stored in sketches])
    for block in all_overlaps(sketches, thread_count(threads)):
        a, b = block.a, block.b
        yield _values(sketches[0], block) | {
            "name_a": Coded(names, a),
            "name_b": Coded(names, b),
            "k": np.full(a.size, sketches[0].scheme.k),
            "sketch": Coded(labels, np.minimum(fineness[a], fineness[b])),
        }


def _fineness(sketches: Sequence[Stored], label: str) -> int:
    """Sketches of two sizes are compared at the coarser one, which then names the row."""
    sketch = next(stored.scheme.sketch for stored in sketches if stored.scheme.label == label)
    return sketch.union_limit or sketch.max_hash


def _values(example: Stored, block: Block) -> Columns:
    scheme, overlaps = example.scheme, block.overlaps
    size_a, size_b, shared, weight_a, weight_b, weight_shared, union = (
        overlaps[name] for name in overlaps.dtype.names or ()
    )
    is_minimizer = scheme.sketch.name == "minimizer"
    is_jaccard = scheme.sketch.estimates == "jaccard"
    least = least_minimizers(scheme.parameters["w"]) if is_minimizer else 1
    smaller, larger = np.minimum(size_a, size_b), np.maximum(size_a, size_b)

    def share(part: np.ndarray, whole: np.ndarray, is_enough: np.ndarray | bool) -> np.ndarray:
        valid = (smaller > 0) & (whole > 0) & is_enough
        return np.divide(part, whole, out=np.full(part.size, np.nan), where=valid).clip(0, 1)

    estimate = share(shared, union, True)
    ratio, weight_union = weighted_ratio(overlaps)
    reweighted = np.where(
        is_minimizer & (smaller > 0) & (larger >= least), ratio.clip(0, 1), np.nan
    )
    in_a, in_b = (
        share(weight_shared, weight_a, size_a >= least),
        share(weight_shared, weight_b, size_b >= least),
    )
    divergence = mash(reweighted if is_minimizer else estimate, scheme.k)
    causes = [
        smaller == 0,
        larger < least,
        smaller < least,
        np.full(shared.size, not is_jaccard),
        shared == 0,
    ]
    causes += [smaller < FEW, shared < FEW, np.isnan(weight_shared)]
    notes = ["; ".join(filter(None, (note, scheme.sketch.caveat))) for note in _NOTES]
    is_count = np.array_equal(shared, shared.round()) and np.array_equal(union, union.round())
    return {
        "sketch_shared": shared.astype(int) if is_count else shared,
        "sketch_union": union.astype(int) if is_count else union,
        "estimate": estimate,
        "reweighted": reweighted,
        "reweighted_se": ratio_se(reweighted, weight_union, block.squares),
        "containment": np.maximum(in_a, in_b),
        "containment_a": in_a,
        "containment_b": in_b,
        "divergence": divergence if is_jaccard else np.full(shared.size, np.nan),
        "note": Coded(notes, np.select(causes, range(1, len(_NOTES)))),
    }
