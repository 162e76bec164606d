import re

import mmh3

WORD = 2**64 - 1


def reverse_complement(text):
    return text.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def runs(text, k, canonical=False):
    """The k-mers of each unbroken stretch."""
    found = [[s[i : i + k] for i in range(len(s) - k + 1)] for s in re.findall("[ACGT]+", text)]
    least = (lambda x: min(x, reverse_complement(x))) if canonical else str
    return [[least(kmer) for kmer in run] for run in found if run]


def kmers(text, k, canonical=False):
    return [kmer for run in runs(text, k, canonical) for kmer in run]


def code(kmer):
    return int(kmer.translate(str.maketrans("ACGT", "0123")), 4)


def jaccard(a, b):
    return len(set(a) & set(b)) / len(set(a) | set(b))


def splitmix64(kmer, seed):
    def output(number):
        x = (seed + (number + 1) * 0x9E3779B97F4A7C15) & WORD
        x = ((x ^ (x >> 30)) * 0xBF58476D1CE4E5B9) & WORD
        x = ((x ^ (x >> 27)) * 0x94D049BB133111EB) & WORD
        return x ^ (x >> 31)

    high, low = divmod(code(kmer), 2**64)
    return output(low ^ output(high) if len(kmer) > 32 else low)


def minimap2(kmer, seed):
    m = 4 ** len(kmer) - 1
    u = (code(kmer) + seed) & m
    u = (~u + (u << 21)) & m
    u ^= u >> 24
    u = (u * 265) & m
    u ^= u >> 14
    u = (u + (seed >> 5)) & m
    u = (u * 21) & m
    u ^= u >> 28
    return ((u + (u << 31)) & m) << (64 - 2 * len(kmer))


def murmur3(kmer, seed):
    return mmh3.hash64(kmer, seed % 2**32, signed=False)[0]


HASHES = {"splitmix64": splitmix64, "minimap2": minimap2, "murmur3": murmur3}
