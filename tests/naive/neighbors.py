"""Similarity search in the plainest way."""

import math


def kmer_positions(text, k):
    positions = {}
    for i in range(len(text) - k + 1):
        if set(text[i : i + k]) <= set("ACGT"):
            positions.setdefault(text[i : i + k], []).append(i)
    return positions


def minkowski(p):
    return lambda a, b: sum(abs(x - y) ** p for x, y in zip(a, b, strict=True)) ** (1 / p)


def edit(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a):
        above, row = row, [i + 1]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


DISTANCES = {
    "euclidean": lambda a, b: math.sqrt(sum((x - y) ** 2 for x, y in zip(a, b, strict=True))),
    "manhattan": minkowski(1),
    "minkowski:p=3": minkowski(3),
    "chebyshev": lambda a, b: max(abs(x - y) for x, y in zip(a, b, strict=True)),
    "cosine": lambda a, b: (
        1 - sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)
    ),
    "hamming": lambda a, b: sum(x != y for x, y in zip(a, b, strict=True)),
    "jaccard": lambda a, b: len(a ^ b) / len(a | b),
    "edit": edit,
}


def search(data, queries, metric, top=None, radius=math.inf):
    """(query, neighbour, distance) triples. Without queries, each item skips itself."""
    found = []
    for q, query in enumerate(data if queries is None else queries):
        ranked = sorted(
            (DISTANCES[metric](query, item), i)
            for i, item in enumerate(data)
            if queries is not None or i != q
        )
        found += [(q, i, distance) for distance, i in ranked[:top] if distance <= radius]
    return found


def candidates(items, query, rows):
    """The items whose hashes equal the query's in some band."""
    bands = range(0, len(query), rows)
    return [
        i
        for i, item in enumerate(items)
        if any(item[at : at + rows] == query[at : at + rows] for at in bands)
    ]


def signature(tokens, seed, multipliers):
    """MinHash with darts, one token and one entry at a time."""

    def mix(x):
        x = (seed + (x + 1) * 0x9E3779B97F4A7C15) % 2**64
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    def remix(x):
        x = (x ^ x >> 16) * 0x85EBCA6B % 2**32
        x = (x ^ x >> 13) * 0xC2B2AE35 % 2**32
        return x ^ x >> 16

    def at_least(darts):
        return sum(0.35**i / math.factorial(i) for i in range(darts, 30))

    least = [2**32 - 1] * len(multipliers)
    for token in tokens:
        (luck, dart), thrown = divmod(mix(token), 2**32), 0
        for entry, multiplier in enumerate(multipliers):
            least[entry] = min(least[entry], 2**31 + dart * multiplier % 2**32 // 2)
        while luck / 2**32 <= at_least(thrown + 1) / at_least(thrown):
            entry = dart * len(least) // 2**32
            least[entry] = min(least[entry], dart // 2)
            luck, thrown = remix(dart), thrown + 1
            dart = luck * 0x9E3779B1 % 2**32
    return least
