"""What each sketch costs on one core, beside its peers."""

from functools import partial

from timing import call, row

import sketchbias
from sketchbias import ecoli
from sketchbias.sketches.catalog import BUILT_IN
from sketchbias.sketches.request import Request

K = 21
SLOW_PEER_BASES = 50_000  # datasketch hashes each k-mer in Python


def per_base(work, bases, repeats=5):
    return call(work, repeats, 1e9 / bases, "ns per base")


def built(chosen, genome, family="splitmix64"):
    """From bases in memory to the finished sketch of their canonical k-mers."""
    work = partial(sketchbias.sketch, genome, sketch=chosen, k=K, hash=family, threads=1)
    target = {"target": 5} if chosen.is_sample and family == "splitmix64" else {}
    return per_base(work, len(genome)) | target


def own_costs(genome):
    """Each sketch as it comes, and at the size of minimizers with w = 20."""
    for name, kind in BUILT_IN.items():
        for sketch in dict.fromkeys([kind(), Request.parse(name).sketch(20, len(genome), K)]):
            yield row(f"`{sketch}`", built(sketch, genome))


def beside_sourmash(genome):
    import sourmash

    text = str(genome)
    for sketch, settings in (
        (BUILT_IN["minhash"](), {"n": 1000}),
        (BUILT_IN["fracminhash"](), {"n": 0, "scaled": 1000}),
    ):
        name = f"`{sketch}`, murmur3"
        yield row(name, built(sketch, genome, "murmur3"))

        def theirs(settings=settings):
            sourmash.MinHash(ksize=K, **settings).add_sequence(text, force=True)

        yield row(name, per_base(theirs, len(text), 2), "sourmash")


def beside_datasketch(genome):
    """It gets a part of the genome, already cut into k-mers."""
    import datasketch

    text = str(genome)[:SLOW_PEER_BASES].encode()
    words = [text[i : i + K] for i in range(len(text) - K + 1)]

    def khash():
        datasketch.MinHash(num_perm=1000).update_batch(words)

    def hyperloglog():
        registers = datasketch.HyperLogLog(p=14)
        for word in words:
            registers.update(word)

    for theirs in (khash, hyperloglog):
        name = f"`{BUILT_IN[theirs.__name__]()}`"
        yield row(name, per_base(theirs, len(text), 2), "datasketch")


def measurements():
    genome = ecoli()
    yield from own_costs(genome)
    yield from beside_datasketch(genome)
    yield from beside_sourmash(genome)
