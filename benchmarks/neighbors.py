"""Similarity search beside faiss, rensa, datasketch and numpy. Every tool gets one thread."""

import os
from functools import partial

import numpy as np
from profiles import profile_call
from timing import call, number, row, spread

from sketchbias import ecoli
from sketchbias.neighbors import Buckets, Index, KmerIndex, MinHashes, Neighbors, Sets

os.environ["RAYON_NUM_THREADS"] = "1"  # rensa's threads
HASHES, BANDS = 128, 16


def measurements():
    import faiss  # noqa: F401  (loaded first, so that the limit covers its threads)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield from radius_search()
        yield from unselective_search()
        yield from nearest_ten()
        yield from minhash(sets=20_000, tokens=100)
        yield from minhash(sets=4_000, tokens=1_000)
        yield from minhash(sets=400, tokens=10_000)
        yield from kmer_lookups()


def side_by_side(task, unit, scale, ours, peers, rounds=3):
    """`peers` maps a name to its work, and to how many times faster than it we aim to be."""
    works = {"sketchbias": ours} | {name: work for name, (work, _) in peers.items()}
    times = np.transpose([[call(w, 1)["value"] for w in works.values()] for _ in range(rounds)])
    rows = {tool: spread(some, scale, unit) for tool, some in zip(works, times, strict=True)}
    rows["sketchbias"]["profile"] = partial(profile_call, ours)
    if targets := [rows[name]["value"] / factor for name, (_, factor) in peers.items() if factor]:
        rows["sketchbias"]["target"] = min(targets)
    return [row(task, fields, tool) for tool, fields in rows.items()]


def missed(task, tool, exact, found, **target):
    share = number(100 * (1 - exact.share_in(found)), "%")
    return row(f"{task}: true neighbours missed", share, tool, **target)


def clusters(size=100_000, queries=2_000):
    """1,000 Gaussian clusters in 128 dimensions. Points of one cluster are about 4.8 apart."""
    rng = np.random.default_rng(1)
    centres = rng.standard_normal((1_000, 128))[rng.integers(1_000, size=size + queries)]
    return np.split((centres + 0.3 * rng.standard_normal(centres.shape)).astype("f"), [size])


def faiss_indexes(data):
    import faiss

    flat = faiss.IndexFlatL2(data.shape[1])
    ivf = faiss.IndexIVFFlat(faiss.IndexFlatL2(data.shape[1]), data.shape[1], 512)
    ivf.train(data[:25_000])
    ivf.nprobe = 2
    for index in (flat, ivf):
        index.add(data)
    return flat, ivf


def euclidean(data, method, **settings):
    return Index(data, metric="euclidean", method=method, threads=1, **settings)


def radius_search():
    data, queries = clusters()
    flat, ivf = faiss_indexes(data)
    task = "Radius search, 100,000 × 128, 0.07 % within R"
    settings = {"radius": 5, "recall": 0.94, "expected_queries": len(data)}
    lsh, scan = euclidean(data, "lsh", **settings), euclidean(data, "exact", radius=5)
    exact = scan.search(queries)
    yield missed(task, "sketchbias", exact, lsh.search(queries), target=6)
    starts, _, items = ivf.range_search(queries, 25)
    rows = np.repeat(np.arange(len(queries)), np.diff(starts).astype(int))
    yield missed(task, "faiss IVF", exact, Neighbors(rows, items, None))
    peers = {
        "faiss scan": (lambda: flat.range_search(queries, 25), 5),
        "faiss IVF": (lambda: ivf.range_search(queries, 25), None),
    }
    scale = 1e6 / len(queries)
    yield from side_by_side(f"{task}: LSH", "µs/query", scale, lambda: lsh.search(queries), peers)
    yield from side_by_side(
        f"{task}: building the LSH index",
        "s",
        1,
        lambda: euclidean(data, "lsh", **settings).search(queries[:50]),
        {"faiss IVF": (lambda: faiss_indexes(data), None)},
        rounds=2,
    )


def unselective_search():
    """Without clusters, near and far points are about equally far, and the scan wins."""
    import faiss

    points = np.random.default_rng(2).standard_normal((100_256, 128), "f")
    data, queries = np.split(points, [100_000])
    flat = faiss.IndexFlatL2(128)
    flat.add(data)
    index = euclidean(data, "auto", radius=13, recall=0.94)
    peers = {"faiss scan": (lambda: flat.range_search(queries, 169), None)}
    task = "Radius search, 100,000 × 128 without clusters: `auto`, which scans"
    yield from side_by_side(task, "µs/query", 1e6 / 256, lambda: index.search(queries), peers)


def nearest_ten():
    data, queries = clusters()
    flat, ivf = faiss_indexes(data)
    task = "10 nearest, 100,000 × 128"
    lsh = euclidean(data, "lsh", top=10, recall=0.94, expected_queries=len(data))
    scan = euclidean(data, "exact", top=10)
    exact, rows = scan.search(queries), np.repeat(np.arange(len(queries)), 10)
    yield missed(task, "sketchbias", exact, lsh.search(queries), target=6)
    yield missed(
        task, "faiss IVF", exact, Neighbors(rows, ivf.search(queries, 10)[1].ravel(), None)
    )
    peers = {
        "faiss scan": (lambda: flat.search(queries, 10), None),
        "faiss IVF": (lambda: ivf.search(queries, 10), None),
    }
    scale = 1e6 / len(queries)
    yield from side_by_side(f"{task}: LSH", "µs/query", scale, lambda: lsh.search(queries), peers)
    del peers["faiss IVF"]
    yield from side_by_side(f"{task}: scan", "µs/query", scale, lambda: scan.search(queries), peers)


def minhash(sets, tokens):
    """All tools start from the same integer tokens. Sets come in pairs with J = 0.82."""
    import datasketch
    import rensa

    rng = np.random.default_rng(3)
    table = rng.integers(2**32, size=(sets, tokens), dtype=np.uint64)
    table[1::2, tokens // 10 :] = table[::2, tokens // 10 :]
    flat, starts = table.ravel(), np.arange(sets + 1) * tokens
    task, scale = f"MinHash LSH, {sets:,} sets of {tokens:,} tokens", 1e9 / sets
    lists = table[: sets // 20].tolist()  # datasketch gets a twentieth, and its time is scaled up

    sign, buckets = MinHashes().draw(HASHES, rng), Buckets(HASHES // BANDS, BANDS)
    signatures = sign(Sets(flat, starts))

    def rensa_sketch():
        return rensa.RMinHash.digest_matrix_from_flat_token_hashes(flat, offsets, HASHES, 1)

    def rensa_insert():
        index = rensa.RMinHashLSH(0.8, HASHES, BANDS)
        index.insert_matrix(matrix)
        return index

    def datasketch_sketch():
        return datasketch.MinHash.bulk(lists, num_perm=HASHES, hashfunc=int)

    def datasketch_insert():
        index = datasketch.MinHashLSH(num_perm=HASHES, params=(BANDS, HASHES // BANDS))
        for key, sketch in enumerate(sketches):
            index.insert(key, sketch, check_duplication=False)
        return index

    offsets = starts.astype(np.uint64)
    matrix, sketches = rensa_sketch(), datasketch_sketch()
    # rensa lists candidates only for sketch objects, and makes those only from text.
    objects = rensa.RMinHash.from_token_sets([list(map(str, r)) for r in table.tolist()], HASHES, 1)
    rensa_index, datasketch_index = rensa.RMinHashLSH(0.8, HASHES, BANDS), datasketch_insert()
    rensa_index.insert_many(objects)
    stages = {
        "sketch": (lambda: sign(Sets(flat, starts)), rensa_sketch, datasketch_sketch),
        "insert": (
            lambda: buckets.fill([buckets.keys(signatures)]),
            rensa_insert,
            datasketch_insert,
        ),
        "query": (
            lambda: buckets.candidates(buckets.keys(signatures)),
            lambda: rensa_index.query_all(objects),
            lambda: [datasketch_index.query(sketch) for sketch in sketches],
        ),
    }
    for stage, (ours, theirs, slow) in stages.items():
        peers = {"rensa": (theirs, 2), "datasketch": (slow, None)}
        mine, fast, scaled = side_by_side(f"{task}: {stage}", "ns/set", scale, ours, peers, 7)
        scaled |= {key: scaled[key] * sets / len(lists) for key in ("value", "slowest")}
        mine["target"] = min(mine["target"], scaled["value"] / 20)
        yield from (mine, fast, scaled)


def kmer_lookups():
    index = KmerIndex(ecoli(), 21)
    keys, rng = index.postings.keys, np.random.default_rng(4)
    absent = rng.integers(4**21, size=500_000, dtype=np.uint64)
    codes = rng.permutation(np.concatenate([rng.choice(keys, 500_000), absent]))
    peers = {"numpy.searchsorted": (lambda: np.searchsorted(keys, codes), 2)}
    task = "21-mer lookups in E. coli, half of them absent"
    yield from side_by_side(task, "ns/lookup", 1e9 / codes.size, lambda: index.find(codes), peers)
