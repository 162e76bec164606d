"""Sketches of runs of k-mers, straight from their definitions. `h` hashes a k-mer."""

import math
from collections import Counter
from itertools import combinations, count

import numpy as np
from scipy.optimize import minimize

from naive.kmers import WORD, code, reverse_complement

GOLDEN = 0x9E3779B97F4A7C15


def draw(seed, number):
    x = (seed + (number + 1) * GOLDEN) & WORD
    for shift, odd in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x = ((x ^ (x >> shift)) * odd) & WORD
    return x ^ (x >> 31)


def bin_of(value, bins):
    return (value >> 32) * bins >> 32


def ranks(text, size, seed):
    """The place of each substring in an order that ignores the strand."""

    def fold(piece):
        high, low = divmod(code(piece), 2**64)
        return low ^ (high * GOLDEN & WORD)

    pieces = (text[i : i + size] for i in range(len(text) - size + 1))
    mixed = ((min(fold(x), fold(reverse_complement(x))) * GOLDEN + seed) & WORD for x in pieces)
    return [(x ^ (x >> 32)) * 0xBF58476D1CE4E5B9 & WORD for x in mixed]


def syncmers(kmers, s, offsets, seed):
    places = {kmer: ranks(kmer, s, seed) for kmer in kmers}
    return {kmer for kmer, r in places.items() if any(r[offset] == min(r) for offset in offsets)}


def mod_minimizers(stretch, k, w, t, seed):
    """The k-mers, as they stand in an unbroken stretch of bases, that its windows choose."""
    chosen = set()
    for start in range(len(stretch) - (w + k - 1) + 1):
        window = stretch[start : start + w + k - 1]
        r = ranks(window, t, seed)
        chosen |= {window[x % w : x % w + k] for x in range(len(r)) if r[x] == min(r)}
    return chosen


def minmers(runs, w, s):
    windows = (run[i : i + w] for run in runs for i in range(len(run) - w + 1))
    return {x for window in windows for x in sorted(set(window))[:s]}


def slot_hashes(value, slots):
    """An element's hash for each slot: the time at which its Poisson process first gets there."""
    first, time, bits = {}, 0.0, value
    for number in count(0, 2):
        time -= math.log(1 - (bits >> 11) / 2**53)
        first.setdefault(bin_of(draw(value, number), slots), time)
        bits = draw(value, number + 1)
        if len(first) == slots:
            return first


def khash(hashes, size):
    under = {x: slot_hashes(x, size) for x in hashes}
    return [min(under, key=lambda x: under[x][slot]) for slot in range(size)] if hashes else []


def tagged(items):
    return [(x, items[:i].count(x)) for i, x in enumerate(items)]


def order_minhash(hashes, size, length):
    values = [draw(x ^ WORD, number) for x, number in tagged(hashes)]
    under = {x: slot_hashes(x, size) for x in values}
    prints = []
    for slot in range(size if len(values) >= length else 0):
        least = sorted(values, key=lambda x: under[x][slot])[:length]
        prints.append(0)
        for x in sorted(least, key=values.index):
            prints[-1] = draw(prints[-1] ^ x, 0)
    return prints


def ordered_jaccard(a, b, length):
    a, b = tagged(a), tagged(b)
    alike = set(combinations(a, length)) & set(combinations(b, length))
    return len(alike) / max(math.comb(len({*a, *b}), length), 1)


def weighted_jaccard(a, b):
    return (Counter(a) & Counter(b)).total() / (Counter(a) | Counter(b)).total()


def oph(hashes, size, seed):
    least = {bin_of(x, size): x for x in sorted(hashes, reverse=True)}

    def source(slot):
        probes = (bin_of(draw(draw(seed ^ WORD, slot), attempt), size) for attempt in count())
        return slot if slot in least else next(probe for probe in probes if probe in least)

    return [least[source(slot)] for slot in range(size)] if hashes else []


def count_min(hashes, width, depth):
    rows = [Counter(bin_of(draw(x, row), width) for x in hashes) for row in range(depth)]
    return [[row[column] for column in range(width)] for row in rows]


def hyperloglog(hashes, p):
    registers = [0] * 2**p
    for x in hashes:
        index, rest = divmod(x, 2 ** (64 - p))
        registers[index] = max(registers[index], 64 - p - rest.bit_length() + 1)
    return registers if hashes else []


def cardinality(registers):
    m, empty = len(registers), registers.count(0) / len(registers)
    sigma = empty + sum(empty**2**j * 2 ** (j - 1) for j in range(1, 60))
    return m * m / (2 * math.log(2) * (m * sigma + sum(2.0**-r for r in registers if r)))


def joint_jaccard(first, second):
    """Maximize the likelihood of the register pairs with a general optimizer."""
    m = len(first)
    (i, j), counts = np.unique([first, second], axis=1, return_counts=True)

    def cost(logs):
        def below(i, j):
            parts = zip(np.exp(logs), (i, j, np.minimum(i, j)), strict=True)
            return np.prod([np.exp(-n / (m * 2.0**top)) * (top >= 0) for n, top in parts], axis=0)

        chances = below(i, j) - below(i - 1, j) - below(i, j - 1) + below(i - 1, j - 1)
        return -counts @ np.log(chances)

    start = [math.log(cardinality(first) / 2)] * 3
    sizes = np.exp(minimize(cost, start, method="Nelder-Mead", tol=1e-6).x)
    return sizes[2] / sizes.sum()


def longest_gap(runs, kept):
    places = ([-1, *(i for i, x in enumerate(run) if x in kept), len(run)] for run in runs)
    return max(int(np.diff(positions).max()) for positions in places)
