"""Mapping and the long-sequence limit, by their definitions."""

import math
from itertools import product

import mmh3
from scipy.stats import binom

from naive.kmers import reverse_complement, splitmix64

SEGMENT = 5000


def limit_jaccard(k, w, rate):
    """Sum over every pattern of substitutions around a shared k-mer, and every pair of windows.

    A k-mer is a minimizer as often as it is least in w k-mers, less as often as it is in w + 1.
    """
    spans = [(range(-left, w - left), 1) for left in range(w)]
    spans += [(range(-left, w + 1 - left), -1) for left in range(1, w)]
    both = 0
    for flanks in product((False, True), repeat=2 * w - 2):
        changed = [*flanks[: w - 1], *[False] * k, *flanks[w - 1 :]]
        chance = math.prod(rate if x else 1 - rate for x in changed)
        kept = {i - w + 1 for i in range(2 * w - 1) if not any(changed[i : i + k])}
        for (a, sign_a), (b, sign_b) in product(spans, repeat=2):
            both += chance * sign_a * sign_b / (len(a) + len(b) - len(kept & set(a) & set(b)))
    return both / (4 / (w + 1) - both)


def minimizers(text, k, w):
    """(hash, first window, windows, position, reverse), with no window over an unknown base."""
    hashes, reverse = [], []
    for kmer in (text[i : i + k] for i in range(len(text) - k + 1)):
        other = reverse_complement(kmer)
        hashes.append(None if "N" in kmer else splitmix64(min(kmer, other), 0))
        reverse.append(other <= kmer)
    windows = {}
    for p in range(len(hashes) - w + 1):
        if None not in hashes[p : p + w]:
            at = min(range(p, p + w), key=lambda i: (hashes[i] >> 32, -i))
            windows.setdefault(at, []).append(p)
    return [(hashes[at], ps[0], len(ps), at, reverse[at]) for at, ps in windows.items()]


def mashmap_records(text, k, w):
    """(hash, strand, first window)."""
    kmers = []
    for kmer in (text[i : i + k] for i in range(len(text) - k + 1)):
        forward, reverse = (mmh3.hash64(x, 42)[0] % 2**32 for x in (kmer, reverse_complement(kmer)))
        skipped = forward == reverse or "N" in kmer
        kmers.append((math.inf if skipped else min(forward, reverse), 1 - 2 * (reverse < forward)))
    keys = [(value, -i) for i, (value, _) in enumerate(kmers)]
    first = {}
    for p in range(len(kmers) - w + 1):
        if kmers[p + w - 1][0] < math.inf:
            first.setdefault(-min(keys[p : p + w])[1], p)
    return [(*kmers[at], p) for at, p in first.items()]


def distance(jaccard, k):
    return -math.log(2 * jaccard / (1 + jaccard)) / k if jaccard else 1


def least_shared(s, k):
    def passes(x):
        u = max(u for u, tail in enumerate(binom.sf(range(-1, s), s, x / s)) if tail >= 0.125)
        return distance(u / s, k) <= 0.15

    return next(x for x in range(1, s + 1) if passes(x))


def mashmap_segment(records, segment, k, w):
    """(distance, start, strand) for each candidate that passes, in a reference of one contig."""
    query = {value: strand for value, strand, _ in mashmap_records(segment, k, w)}
    s, least, n = len(query), least_shared(len(query), k), SEGMENT - w - k + 2
    hits, ranges = [p for value, _, p in records if value in query], []
    for a, b in zip(hits, hits[least - 1 :], strict=False):
        if b - a < SEGMENT:
            low = max(0, b - SEGMENT + 1)
            ranges.append((ranges.pop()[0] if ranges and low <= ranges[-1][1] else low, a))
    found = []
    for low, high in ranges:
        last = [record for record in records if record[2] < high + SEGMENT][-1]
        first = next(p for _, _, p in records if p >= low)
        spans = []
        for start in sorted({x for _, _, p in records for x in (p, p - n + 1) if x >= first}):
            left = max(p for _, _, p in records if p <= start)
            span = [record for record in records if left <= record[2] < start + n]
            strands = {value: strand for value, strand, _ in span}
            shared = set(sorted(query | strands)[:s]) & set(query) & set(strands)
            spans.append((len(shared), left, sum(query[x] * strands[x] for x in shared)))
            if last in span:
                break
        most = max(spans)[0]
        best = [span for span in spans if span[0] == most]
        if most >= least and (len(spans) > 1 or span[-1] == last):
            strand = "+" if best[0][2] > 0 else "-"
            found.append((distance(most / s, k), (best[0][1] + best[-1][1]) // 2, strand))
    return found
