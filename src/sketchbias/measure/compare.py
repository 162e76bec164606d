"""`compare`: the truth, the estimate and the bias on a user's sequences."""

import os
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from sketchbias import tables
from sketchbias.errors import InputError, NotApplicable
from sketchbias.hashing.families import family_number
from sketchbias.jit.processes import on_files
from sketchbias.jit.threads import in_threads, thread_count
from sketchbias.limits import DEFAULTS, checked
from sketchbias.measure import comparison, memory
from sketchbias.measure.comparison import Comparison
from sketchbias.progress import progress_bar
from sketchbias.seeds import hash_seeds
from sketchbias.sequences.genome import Genome, no_usable_kmer
from sketchbias.sequences.kmers import kmers_of, stretches
from sketchbias.sequences.pair import Pair
from sketchbias.sequences.reader import FilePath, label, read_genome, read_pairs
from sketchbias.sketches.minimizer import Minimizer
from sketchbias.sketches.registry import Request
from sketchbias.tables import Row
from sketchbias.theory.configurations import CONFIGURATION

if TYPE_CHECKING:
    import pandas as pd

Source = FilePath | Genome
MAX_GENOMES = 2000
COLUMNS = ("name_a", "name_b", *comparison.COLUMNS)
CONFIGURATION_COLUMNS = ("name_a", "name_b", "k", "w", *(CONFIGURATION.names or ()))


def compare(*genomes: Source, **options: Any) -> "pd.DataFrame":
    """One row for each pair of genomes, sketch and w.

    A genome is the path of a sequence file, whose records form one genome, or a `Genome`.
    The options are those of `Options`.
    """
    settings = Options(**options)
    return tables.frame(settings.rows(settings.all_pairs(genomes)), COLUMNS)


def compare_pairs(
    pairs: FilePath | Iterable[tuple[Source, Source]], **options: Any
) -> "pd.DataFrame":
    """Like `compare`, for the consecutive records of one file or for given pairs of genomes."""
    settings = Options(**options)
    is_file = isinstance(pairs, str | os.PathLike)
    chosen = settings.file_pairs(pairs) if is_file else settings.listed_pairs(pairs)  # type: ignore[arg-type]
    return tables.frame(settings.rows(chosen), COLUMNS)


@dataclass(kw_only=True)
class Options:
    """How to compare. Every value is checked before any file is read."""

    k: int = DEFAULTS["k"]
    w: int | Sequence[int] = DEFAULTS["w"]
    sketch: str | Sequence[str] = "minimizer"  # NAME[:key=value,…]
    replicates: int = DEFAULTS["replicates"]
    seed: int = DEFAULTS["seed"]
    hash: str = "splitmix64"
    hash_seeds: Sequence[int] | None = None  # one replicate each, in place of `replicates`
    canonical: bool = True
    theory: bool = True
    configurations: FilePath | None = None  # a file to write the configuration counts to
    threads: int | None = None  # default: all cores
    progress: bool = False

    def __post_init__(self) -> None:
        self.k = checked("k", self.k)
        self._threads = thread_count(self.threads)
        self._family = family_number(self.hash, self.k)
        windows = [checked("w", w) for w in _listed("w", self.w)]
        requests = [Request.parse(text) for text in _listed("sketch", self.sketch)]
        self._cells = [(request, w) for request in requests for w in request.windows(windows)]
        if self.hash_seeds is None:
            count, root = checked("replicates", self.replicates), checked("seed", self.seed)
            self._seeds = hash_seeds(count, root)
        else:
            seeds = [checked("seed", seed) for seed in _listed("hash_seeds", self.hash_seeds)]
            self._seeds = np.array(seeds, np.uint64)

    def all_pairs(self, sources: Sequence[Source]) -> list[tuple[Genome, Genome]]:
        if not 2 <= len(sources) <= MAX_GENOMES:
            raise InputError(f"give from 2 to {MAX_GENOMES:,} genomes, not {len(sources):,}")
        return self.listed_pairs(list(combinations(sources, 2)))

    def listed_pairs(self, pairs: Iterable[Sequence[Source]]) -> list[tuple[Genome, Genome]]:
        """Reads each file once, however many pairs it is in."""
        pairs = list(pairs)
        files = list(dict.fromkeys(x for pair in pairs for x in pair if not isinstance(x, Genome)))
        read: dict[Any, Any] = {}
        for file, genome in zip(files, on_files(read_genome, files, self._threads), strict=True):
            self._require_kmer(genome.name, [genome])
            read[file] = genome
        return [(read.get(a, a), read.get(b, b)) for a, b in pairs]

    def file_pairs(self, path: FilePath) -> list[tuple[Genome, Genome]]:
        pairs = read_pairs(path)
        self._require_kmer(label(path), (genome for pair in pairs for genome in pair))
        return pairs

    def rows(self, pairs: Sequence[tuple[Genome, Genome]]) -> list[Row]:
        if not pairs:
            return []
        largest = max(pairs, key=lambda pair: len(pair[0]) + len(pair[1]))
        factor = 1 if all(request.kind is Minimizer for request, _ in self._cells) else 2
        room = memory.fit(*largest, self.k, len(pairs), self._threads, factor)
        is_reused = len({genome for pair in pairs for genome in pair}) < 2 * len(pairs)
        encode = lru_cache(room.genomes * is_reused)(
            lambda x: kmers_of(x.bases, self.k, self.canonical)
        )
        encoding = threading.Lock()

        def measure(pair: tuple[Genome, Genome]) -> tuple[list[Row], list[Row]]:
            with encoding:  # or two threads might both encode one genome
                a, b = map(encode, pair)
            both = Comparison(Pair.of(a, b), room.threads)
            names = {"name_a": pair[0].name, "name_b": pair[1].name}
            rows = [
                names | both.row(request, w, self._family, self._seeds, self.theory, advance)
                for request, w in self._cells
            ]
            return rows, list(self._configuration_rows(both, names)) if self.configurations else []

        total = len(pairs) * len(self._cells) * self._seeds.size
        with progress_bar(total, "replicate", self.progress) as advance:
            rows, counts = zip(*in_threads(measure, pairs, room.pairs), strict=True)
        if self.configurations:
            tables.save(chain(*counts), CONFIGURATION_COLUMNS, self.configurations)
        return list(chain(*rows))

    def _configuration_rows(self, both: Comparison, names: Row) -> Iterator[Row]:
        try:
            for w in dict.fromkeys(w for _, w in self._cells if w):
                for counted in both.theory.configurations(w).tolist():
                    values = (*names.values(), self.k, w, *counted)
                    yield dict(zip(CONFIGURATION_COLUMNS, values, strict=True))
        except NotApplicable as reason:
            pair = " and ".join(names.values())
            warnings.warn(f"no configuration counts for {pair}: {reason}", stacklevel=1)

    def _require_kmer(self, name: str, genomes: Iterable[Genome]) -> None:
        if not any(stretches(genome.bases, self.k)[0].size for genome in genomes):
            raise no_usable_kmer(name, self.k)


def _listed(name: str, value: Any) -> list[Any]:
    """One value or many, as a list."""
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not values:
        raise InputError(f"{name} needs at least one value")
    return values
