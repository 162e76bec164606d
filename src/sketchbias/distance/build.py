"""Sketch sequence files."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from sketchbias.distance import formats
from sketchbias.distance.stored import Scheme, Stored
from sketchbias.errors import unknown
from sketchbias.files import FilePath, label
from sketchbias.jit.processes import on_files
from sketchbias.jit.threads import thread_count
from sketchbias.limits import DEFAULTS, checked
from sketchbias.progress import progress_bar
from sketchbias.sequences.genome import Genome, no_usable_kmer
from sketchbias.sequences.kmers import kmers_of
from sketchbias.sequences.reader import Source, read_bases, read_genome
from sketchbias.sketches.parts.sorted_sets import union_of
from sketchbias.sketches.request import Request
from sketchbias.sketches.windowed.minimizer import Minimizer
from sketchbias.sketches.windowed.reweighted_minimizer import ReweightedMinimizer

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
    if scheme.sketch.reach:
        values, kmers = _piecewise(_blocks_of(source), scheme)
    else:
        genome = source if isinstance(source, Genome) else read_genome(source)
        values, kmers = _whole(genome.bases, scheme)
    if not kmers:
        raise no_usable_kmer(name, scheme.k)
    return Stored(name, scheme, values)


def _whole(bases: np.ndarray, scheme: Scheme) -> tuple[np.ndarray, int]:
    """The sketch, and the number of k-mers that it was drawn from."""
    kmers = kmers_of(bases, scheme.k, scheme.canonical)
    return scheme.sketch.build(kmers, scheme.family, scheme.seed), kmers.size


def _piecewise(blocks: Iterable[bytes], scheme: Scheme) -> tuple[np.ndarray, int]:
    """Like `_whole`, in memory that grows only with the sketch and the longest line."""

    def sample(piece: np.ndarray) -> np.ndarray:
        kmers = kmers_of(piece, scheme.k, scheme.canonical)
        counts.append(kmers.size)
        return scheme.sketch.sample(kmers, scheme.family, scheme.seed)

    counts: list[int] = []
    pieces = _pieces(blocks, overlap=scheme.k + (scheme.sketch.reach or 1) - 2)
    return union_of(map(sample, pieces), scheme.sketch.union_limit), sum(counts)


def _blocks_of(source: Source) -> Iterable[Any]:
    if not isinstance(source, Genome):
        return read_bases(source)
    return [np.ascontiguousarray(source.bases, np.uint8)]


def _pieces(blocks: Iterable[Any], overlap: int) -> Iterator[np.ndarray]:
    """The bases cut anew, so that every window lies whole in some piece."""
    rest = np.empty(0, np.uint8)
    for block in blocks:
        bases = np.frombuffer(block, np.uint8)
        rest = np.concatenate([rest, bases]) if rest.size else bases
        while rest.size >= _PIECE + overlap:
            yield rest[: _PIECE + overlap]
            rest = rest[_PIECE:]
    yield rest
