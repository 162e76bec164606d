"""Sketch sequence files."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from sketchbias.distance import formats
from sketchbias.distance.stored import Scheme, Stored
from sketchbias.errors import unknown
from sketchbias.jit.processes import on_files
from sketchbias.jit.threads import thread_count
from sketchbias.limits import DEFAULTS, checked
from sketchbias.progress import progress_bar
from sketchbias.sequences.genome import BREAK, Genome, encode, no_usable_kmer
from sketchbias.sequences.kmers import kmers_of
from sketchbias.sequences.reader import FilePath, label, read_genome, read_records
from sketchbias.sketches.base import union_of
from sketchbias.sketches.minimizer import Minimizer
from sketchbias.sketches.registry import Request
from sketchbias.sketches.reweighted_minimizer import ReweightedMinimizer

Source = FilePath | Genome
# As in sourmash, so that the two tools read each other's files with no option.
SCHEME_DEFAULTS: dict[str, Any] = {
    "k": DEFAULTS["k"],
    "sketch": "fracminhash",
    "hash": "murmur3",
    "hash_seed": 42,
    "canonical": True,
}
_PIECE = 2**17  # bases: its k-mers stay in the cache


def sketch(
    *genomes: Source, output: FilePath | None = None, threads: int | None = None, **options: Any
) -> list[Stored]:
    """The sketch of each genome, also written to `output` if that is given.

    The options are `k`, `sketch`, `hash`, `hash_seed` and `canonical`.
    """
    sketches = list(build_all(genomes, scheme_of(options), threads))
    if output:
        formats.save(sketches, output)
    return sketches


def scheme_of(options: dict[str, Any]) -> Scheme:
    for key in options.keys() - SCHEME_DEFAULTS.keys():
        raise unknown("option", key, SCHEME_DEFAULTS)
    given = SCHEME_DEFAULTS | options
    request = Request.parse(given["sketch"])
    k, seed = checked("k", given["k"]), checked("seed", given["hash_seed"])
    kind = Minimizer if request.kind is ReweightedMinimizer else request.kind  # `dist` reweights
    scheme = Scheme(kind(**request.parameters), k, given["hash"], seed, given["canonical"])
    scheme.traits  # noqa: B018 (refuses a hash that does not suit k)
    return scheme


def build_all(
    sources: Sequence[Source], scheme: Scheme, threads: int | None, progress: bool = False
) -> Iterator[Stored]:
    if not sources:
        return
    _whole(np.zeros(scheme.k, np.uint8), scheme)  # loads the kernels once, before workers fork
    with progress_bar(len(sources), "file", progress) as advance:
        for stored in on_files(partial(build, scheme=scheme), sources, thread_count(threads)):
            advance(1)
            yield stored


def build(source: Source, scheme: Scheme) -> Stored:
    name = source.name if isinstance(source, Genome) else label(source)
    if not scheme.sketch.reach:
        values, kmers = _whole(
            (source if isinstance(source, Genome) else read_genome(source)).bases, scheme
        )
    elif isinstance(source, Genome):
        values, kmers = _piecewise([np.ascontiguousarray(source.bases, np.uint8)], scheme)
    else:
        values, kmers = _piecewise((encode(text, name) for _, text in read_records(source)), scheme)
    if not kmers:
        raise no_usable_kmer(name, scheme.k)
    return Stored(name, scheme, values)


def _whole(bases: np.ndarray, scheme: Scheme) -> tuple[np.ndarray, int]:
    """The sketch, and the number of k-mers that it was drawn from."""
    kmers = kmers_of(bases, scheme.k, scheme.canonical)
    return scheme.sketch.build(kmers, scheme.family, scheme.seed), kmers.size


def _piecewise(records: Iterable[Any], scheme: Scheme) -> tuple[np.ndarray, int]:
    """Like `_whole`, in memory that grows only with the sketch and the longest record."""

    def sample(piece: np.ndarray) -> np.ndarray:
        kmers = kmers_of(piece, scheme.k, scheme.canonical)
        counts.append(kmers.size)
        return scheme.sketch.sample(kmers, scheme.family, scheme.seed)

    counts: list[int] = []
    pieces = _pieces(records, overlap=scheme.k + (scheme.sketch.reach or 1) - 2)
    return union_of(map(sample, pieces), scheme.sketch.union_limit), sum(counts)


def _pieces(records: Iterable[Any], overlap: int) -> Iterator[np.ndarray]:
    """Short records joined and long ones cut, so that every window lies whole in some piece."""
    joined = bytearray()
    for record in records:
        if len(record) > _PIECE:
            bases = np.frombuffer(record, np.uint8)
            yield from (bases[i : i + _PIECE + overlap] for i in range(0, bases.size, _PIECE))
            continue
        joined.extend(record)
        joined.append(BREAK)
        if len(joined) >= _PIECE:
            yield np.frombuffer(joined, np.uint8)
            joined = bytearray()
    yield np.frombuffer(joined, np.uint8)
