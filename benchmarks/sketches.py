"""What each sketch costs on one core, beside its peers, and what an audit costs on two."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import SKETCHBIAS, best_seconds, command, real_genomes, write_fasta

import sketchbias
from sketchbias import ecoli
from sketchbias.simulate.mutations import substitute
from sketchbias.sketches.catalog import BUILT_IN
from sketchbias.sketches.registry import Request

K = 21
SLOW_PEER_BASES = 50_000  # datasketch hashes each k-mer in Python


def per_base(work, bases, repeats=5):
    return {"value": best_seconds(work, repeats) / bases * 1e9, "unit": "ns/base"}


def built(chosen, genome, family="splitmix64"):
    """From bases in memory to the finished sketch of their canonical k-mers."""
    work = partial(sketchbias.sketch, genome, sketch=chosen, k=K, hash=family, threads=1)
    target = {"target": 5} if chosen.is_sample and family == "splitmix64" else {}
    return {"tool": "sketchbias", **per_base(work, len(genome)), **target}


def own_costs(genome):
    """Each sketch as it comes, and at the size of minimizers with w = 20."""
    for name, kind in BUILT_IN.items():
        for sketch in dict.fromkeys([kind(), Request.parse(name).sketch(20, len(genome), K)]):
            yield {"task": task(sketch, genome), **built(sketch, genome)}


def task(sketch, genome):
    return f"build {sketch}, {len(genome) / 1e6:.1f} Mbp, one core"


def beside_sourmash(genome):
    import sourmash

    text = str(genome)
    for sketch, settings in (
        (BUILT_IN["minhash"](), {"n": 1000}),
        (BUILT_IN["fracminhash"](), {"n": 0, "scaled": 1000}),
    ):
        name = f"{task(sketch, genome)}, murmur3"
        yield {"task": name, **built(sketch, genome, "murmur3")}

        def theirs(settings=settings):
            sourmash.MinHash(ksize=K, **settings).add_sequence(text, force=True)

        yield {"task": name, "tool": "sourmash", **per_base(theirs, len(text), 2)}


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
        name = task(BUILT_IN[theirs.__name__](), genome)
        yield {"task": name, "tool": "datasketch", **per_base(theirs, len(text), 2)}


def audits():
    rng = np.random.default_rng(1)
    bases = rng.integers(4, size=5_000_000, dtype=np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        two = [
            write_fasta(Path(folder, f"{rate}.fa"), [substitute(rng, bases, rate)])
            for rate in (0, 0.02)  # J is near 0.5, which needs the largest sketches
        ]
        inputs = {"5 Mbp genomes 2 % apart": two, "E. coli genomes": real_genomes("E.Coli")}
        for name, files in inputs.items():
            audit = [*SKETCHBIAS, "audit", *files, "--threads", 2, "-o", Path(folder, "audit.html")]
            timed = command(audit, repeats=2)
            yield {
                "task": f"audit two {name}, 2 cores",
                "tool": "sketchbias",
                **timed,
                "target": 30,
            }


def measurements():
    genome = ecoli()
    yield from own_costs(genome)
    yield from beside_datasketch(genome)
    yield from beside_sourmash(genome)
    yield from audits()
