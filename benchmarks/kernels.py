"""The inner loops, on one core unless a task says otherwise."""

import os
import subprocess
import sys

import numpy as np
from timing import best_seconds, ours

from sketchbias import Genome, compare, ecoli, sketch
from sketchbias.measure.replicates import replicate
from sketchbias.measure.sliding import Loci, joint_counts
from sketchbias.sequences.kmers import kmers_of
from sketchbias.sequences.pair import Pair
from sketchbias.simulate import pairs
from sketchbias.sketches.minimizer import Minimizer
from sketchbias.theory.prediction import Theory

SEEDS = np.arange(64, dtype=np.uint64)
PROCESSORS = {"AVX2": ("haswell", "+avx2,+bmi2,+fma"), "a generic CPU": ("generic", "")}


def related(length, rate, k=16):
    rng = np.random.default_rng(0)
    return pairs.related(rng, None, length, k, "substitutions", rate, False)


def paired(two, k=16):
    return Pair.of(*(kmers_of(bases, k, canonical=False) for bases in two))


def replicates_cost(pair, w, threads=1, repeats=200):
    seconds = best_seconds(lambda: replicate(pair, Minimizer(w), 0, SEEDS, threads), repeats)
    return 1e9 * seconds / pair.ids.size / SEEDS.size


def sketch_cost(genome, canonical):
    options = {"sketch": "minimizer:w=19", "hash": "splitmix64", "canonical": canonical}
    return 1e9 * best_seconds(lambda: sketch(genome, **options), 20) / len(genome)


def slide(bases):
    loci = Loci(kmers_of(bases, 16, canonical=False), 985)
    return joint_counts(loci.jaccards(10**6), loci.estimates(10**6, 200, 0, 1), 50)


def measurements():
    unit = "ns per k-mer and replicate"
    small, large = paired(related(10_000, 0.05)), paired(related(5_000_000, 0.05, 31), 31)
    for w in (10, 20, 200):
        yield ours(
            f"64 replicates, 10 kb pair, w = {w}", replicates_cost(small, w), unit, target=0.7
        )
    alone = replicates_cost(large, 20, repeats=5)
    yield ours("64 replicates, 5 Mbp pair, w = 20", alone, unit, target=0.7)
    both = replicates_cost(large, 20, threads=2, repeats=5)
    yield ours("64 replicates, 5 Mbp pair: two cores over one", both / alone, "", target=1 / 1.8)

    for rate in (0.01, 0.05, 0.1):
        pair = paired(related(10_000, rate))
        seconds = best_seconds(lambda pair=pair: Theory(pair).predict(200), 20)
        yield ours(
            f"ℬ and the prediction, L = 10,000, w = 200, r = {rate}", 1e3 * seconds, "ms", target=10
        )
    pair = paired(pairs.unrelated(np.random.default_rng(0), 7, 0.44), 7)
    seconds = best_seconds(lambda: Theory(pair).predict(200))
    yield ours(
        "ℬ and the prediction, L = 10,000, w = 200, unrelated 7-mers",
        1e3 * seconds,
        "ms",
        target=10,
    )

    genome = ecoli()
    yield ours(
        "A read against every locus of E. coli",
        best_seconds(lambda: slide(genome.bases)),
        "s",
        target=2,
    )
    for strand, target in (("forward", 2), ("canonical", 2.5)):
        cost = sketch_cost(genome, strand == "canonical")
        yield ours(
            f"One sorted minimizer sketch of E. coli, w = 19, {strand}",
            cost,
            "ns per base",
            target=target,
        )

    expected = subprocess.check_output([sys.executable, __file__], text=True).split()[2:]
    for name, (processor, features) in PROCESSORS.items():
        held = os.environ | {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": features}
        printed = subprocess.check_output([sys.executable, __file__], env=held, text=True).split()
        assert printed[2:] == expected, f"results differ on {name}"
        yield ours(f"64 replicates, 10 kb pair, w = 20, held to {name}", float(printed[0]), unit)
        yield ours(
            f"One canonical minimizer sketch, held to {name}", float(printed[1]), "ns per base"
        )


if __name__ == "__main__":  # two costs, then results that must not depend on the processor
    two = related(10_000, 0.05)
    print(replicates_cost(paired(two), 20, repeats=30), sketch_cost(ecoli(), True))
    for family in ("splitmix64", "murmur3"):
        genomes = (Genome("", bases) for bases in two)
        print(compare(*genomes, sketch=["minimizer", "minhash"], hash=family).to_csv())
