"""`compare`: the truth, the estimate and the bias on a user's sequences."""

import os
import threading
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any

from sketchbias import tables
from sketchbias.errors import NotApplicable
from sketchbias.files import FilePath
from sketchbias.jit.threads import in_threads
from sketchbias.measure import comparison, memory
from sketchbias.measure.comparison import Comparison
from sketchbias.measure.pairing import Pairs, all_pairs, file_pairs, listed_pairs
from sketchbias.measure.settings import Settings
from sketchbias.progress import progress_bar
from sketchbias.sequences.kmers import kmers_of
from sketchbias.sequences.pair import Pair
from sketchbias.sequences.reader import Source
from sketchbias.sketches.windowed.minimizer import Minimizer
from sketchbias.tables import Row
from sketchbias.theory.configurations import CONFIGURATION

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("name_a", "name_b", *comparison.COLUMNS)
CONFIGURATION_COLUMNS = ("name_a", "name_b", "k", "w", *(CONFIGURATION.names or ()))


def compare(*genomes: Source, **options: Any) -> "pd.DataFrame":
    """One row for each pair of genomes, sketch and w.

    A genome is the path of a sequence file, whose records form one genome, or a `Genome`.
    The options are those of `Settings`.
    """
    settings = Settings(**options)
    return tables.frame(compare_rows(all_pairs(genomes, settings), settings), COLUMNS)


def compare_pairs(
    pairs: FilePath | Iterable[tuple[Source, Source]], **options: Any
) -> "pd.DataFrame":
    """Like `compare`, for the consecutive records of one file or for given pairs of genomes."""
    settings = Settings(**options)
    if isinstance(pairs, str | os.PathLike):
        chosen = file_pairs(pairs, settings)
    else:
        chosen = listed_pairs(pairs, settings)
    return tables.frame(compare_rows(chosen, settings), COLUMNS)


def compare_rows(pairs: Pairs, settings: Settings) -> list[Row]:
    if not pairs:
        return []
    largest = max(pairs, key=lambda pair: len(pair[0]) + len(pair[1]))
    factor = 1 if all(request.kind is Minimizer for request, _ in settings.cells) else 2
    room = memory.fit(*largest, settings.k, len(pairs), settings.workers, factor)
    is_reused = len({genome for pair in pairs for genome in pair}) < 2 * len(pairs)
    encode = lru_cache(room.genomes * is_reused)(
        lambda x: kmers_of(x.bases, settings.k, settings.canonical)
    )
    encoding = threading.Lock()

    def measure(number: int) -> tuple[list[Row], list[Row]]:
        pair, is_last = pairs[number], number >= len(pairs) - room.pairs
        with encoding:  # or two threads might both encode one genome
            a, b = map(encode, pair)
        both = Comparison(Pair.of(a, b), room.last_threads if is_last else room.threads)
        names = {"name_a": pair[0].name, "name_b": pair[1].name}
        rows = [
            names | both.row(request, w, settings.family, settings.seeds, settings.theory, advance)
            for request, w in settings.cells
        ]
        counts = _configuration_rows(both, names, settings) if settings.configurations else ()
        return rows, list(counts)

    total = len(pairs) * len(settings.cells) * settings.seeds.size
    with progress_bar(total, "replicate", settings.progress) as advance:
        rows, counts = zip(*in_threads(measure, range(len(pairs)), room.pairs), strict=True)
    if settings.configurations:
        tables.save(chain(*counts), CONFIGURATION_COLUMNS, settings.configurations)
    return list(chain(*rows))


def _configuration_rows(both: Comparison, names: Row, settings: Settings) -> Iterator[Row]:
    try:
        for w in dict.fromkeys(w for _, w in settings.cells if w):
            for counted in both.theory.configurations(w).tolist():
                values = (*names.values(), settings.k, w, *counted)
                yield dict(zip(CONFIGURATION_COLUMNS, values, strict=True))
    except NotApplicable as reason:
        pair = " and ".join(names.values())
        warnings.warn(f"no configuration counts for {pair}: {reason}", stacklevel=1)
