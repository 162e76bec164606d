import numpy as np
from examples import encoded, kmer_lengths, paired, text_pairs, texts
from hypothesis import given
from hypothesis import strategies as st
from naive import kmers as naive

from sketchbias import ecoli


@given(texts(), kmer_lengths, st.booleans())
def test_kmers_equal_slices_of_the_text(text, k, canonical):
    kmers, runs = encoded(text, k, canonical), naive.runs(text, k, canonical)
    high = kmers.high.tolist() or [0] * kmers.size
    codes = [upper << 64 | lower for upper, lower in zip(high, kmers.low.tolist(), strict=True)]
    assert codes == [naive.code(kmer) for run in runs for kmer in run]
    assert np.diff(kmers.runs).tolist() == list(map(len, runs))


@given(text_pairs(), kmer_lengths, st.booleans())
def test_a_pair_counts_like_sets(two, k, canonical):
    pair = paired(*two, k, canonical)
    a, b = (naive.kmers(text, k, canonical) for text in two)
    assert (pair.kmers_a, pair.kmers_b) == (len(set(a)), len(set(b)))
    assert (pair.shared, pair.union) == (len(set(a) & set(b)), len(set(a + b)))
    assert pair.ids.tolist() == [(a + b).index(kmer) for kmer in a + b]


def test_the_bundled_genome_is_k12():
    genome = ecoli()
    assert len(genome) == 4_639_675
    assert str(genome).startswith("AGCTTTTCATTCTGAC")
