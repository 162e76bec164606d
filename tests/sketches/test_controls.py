import numpy as np
from examples import paired, seeds, text_pairs
from hypothesis import given
from hypothesis import strategies as st
from naive import kmers as naive
from naive import sketches as twin

from sketchbias.sketches.context_free.fracminhash import FracMinHash
from sketchbias.sketches.fixed_size.minhash import MinHash


def hashed(text, k, seed):
    return [[naive.splitmix64(kmer, seed) for kmer in naive.kmers(text, k)]]


def counts(sketch, two, k, seed):
    """The shared and union counts, on which replicates and built sketches must agree."""
    pair = paired(*two, k)
    overlap = sketch.replicate(pair, 0, np.array([seed], np.uint64))[0]
    built = sketch.overlap(*(sketch.build(kmers, 0, seed) for kmers in (pair.a, pair.b)))
    assert (built[2], built[6]) == (overlap["shared"], overlap["union"])
    return overlap["shared"], overlap["union"]


@given(text_pairs(), st.integers(1, 40), st.integers(1, 80), seeds)
def test_minhash_looks_at_the_least_of_the_union(two, k, size, seed):
    a, b = (twin.minhash(hashed(text, k, seed), size) for text in two)
    least = set(sorted(a | b)[:size])
    assert counts(MinHash(size), two, k, seed) == (len(least & a & b), len(least))


@given(text_pairs(), st.integers(1, 40), st.integers(1, 20), seeds)
def test_fracminhash_keeps_a_fraction_of_the_range(two, k, scaled, seed):
    a, b = (twin.fracminhash(hashed(text, k, seed), scaled) for text in two)
    assert counts(FracMinHash(scaled), two, k, seed) == (len(a & b), len(a | b))
