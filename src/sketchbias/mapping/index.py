"""A reference's minimizers, by position and by hash."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sketchbias.jit.compile import step
from sketchbias.jit.lanes import prefetch
from sketchbias.mapping.minimizers import MINIMIZER, Scheme, minimizers_of
from sketchbias.mapping.streaming import streamed

_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # minimizers are small; this odd factor evens them out


class Index(NamedTuple):
    """Positions run through all contigs, as if they were joined."""

    minimizers: np.ndarray
    contig_starts: np.ndarray  # the first base of each contig, and then the total
    contig_firsts: np.ndarray  # the same for minimizers
    by_hash: np.ndarray  # the minimizers' numbers, grouped by hash
    groups: np.ndarray  # group g is by_hash[groups[g] : groups[g + 1]]
    keys: np.ndarray  # each group's spread hash, in rising order
    directory: np.ndarray  # the first group for each value of key >> shift
    shift: np.uint64


def build_index(contigs: Iterable[np.ndarray], scheme: Scheme, threads: int) -> Index:
    starts, firsts, joined = [0], [0], bytearray()
    for bases, found in streamed(lambda bases: minimizers_of(bases, scheme), contigs, threads):
        found["window"] += starts[-1]
        joined += found.view(np.uint8).data
        starts.append(starts[-1] + bases.size)
        firsts.append(firsts[-1] + found.size)
    minimizers = np.frombuffer(joined, MINIMIZER)
    return Index(minimizers, np.array(starts), np.array(firsts), *_lookup(minimizers["hash"]))


def _lookup(hashes: np.ndarray) -> tuple:
    keys = hashes * _SPREAD
    by_hash = keys.argsort().astype(np.uint32)
    keys.sort()
    edges = np.ones(keys.size + 1, bool)
    edges[1:-1] = keys[1:] != keys[:-1]
    keys, groups = keys[edges[:-1]], np.flatnonzero(edges).astype(np.uint32)
    bits = max(keys.size.bit_length(), 1)
    shift = np.uint64(64 - bits)
    directory = np.zeros(2**bits + 1, np.uint32)
    np.cumsum(np.bincount((keys >> shift).view(np.int64), minlength=2**bits), out=directory[1:])
    return by_hash, groups, keys, directory, shift


@step
def find(index: Index, minimizers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each minimizer, where its hash starts in `by_hash`, and how often the reference has it."""
    starts, counts = np.zeros(minimizers.size, np.int64), np.zeros(minimizers.size, np.int64)
    directory, keys, groups = index.directory, index.keys, index.groups
    for i in range(minimizers.size):  # apart, so that the reads of memory overlap
        slot = np.int64((minimizers[i].hash * _SPREAD) >> index.shift)
        starts[i], counts[i] = directory[slot], directory[slot + 1]
        prefetch(keys, starts[i])
        prefetch(groups, starts[i])
    for i in range(minimizers.size):
        group, stop, counts[i] = starts[i], counts[i], 0
        while group < stop and keys[group] != minimizers[i].hash * _SPREAD:
            group += 1
        if group < stop:
            starts[i], counts[i] = groups[group], groups[group + 1] - groups[group]
            prefetch(index.by_hash, starts[i])
    return starts, counts


@step
def contig_of(index: Index, number: int) -> int:
    """The contig that holds the minimizer with this number."""
    low, high = 0, index.contig_firsts.size - 1
    while high - low > 1:  # np.searchsorted takes seconds to compile
        middle = (low + high) // 2
        low, high = (middle, high) if index.contig_firsts[middle] <= number else (low, middle)
    return low
