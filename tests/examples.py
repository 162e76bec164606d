"""Inputs that several test modules share."""

import numpy as np
from hypothesis import strategies as st

from sketchbias import Genome
from sketchbias.sequences.kmers import kmers_of
from sketchbias.sequences.pair import Pair

seeds = st.integers(0, 2**64 - 1)
kmer_lengths = st.sampled_from([1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 21, 31, 32, 33, 48, 51, 64])


def random_text(seed, size, letters="ACGT"):
    return "".join(np.random.default_rng(seed).choice(list(letters), size))


@st.composite
def texts(draw, most=400):
    """DNA, sometimes of low complexity, sometimes broken by N."""
    letters = draw(st.sampled_from(["ACGT", "ACGT" * 20 + "N", "AT", "A" * 9 + "C"]))
    return random_text(draw(seeds), draw(st.integers(0, most)), letters)


@st.composite
def text_pairs(draw, most=400):
    """A text, and another pieced together from it and from new text."""
    a = draw(texts(most))
    cuts = st.tuples(st.integers(0, len(a)), st.integers(0, most // 2))
    pieces = [a[start : start + size] for start, size in draw(st.lists(cuts, max_size=4))]
    return a, draw(texts(20)).join(pieces) + draw(texts(most // 4))


def encoded(text, k, canonical=False):
    return kmers_of(Genome.from_text(text).bases, k, canonical)


def paired(a, b, k, canonical=False):
    return Pair.of(encoded(a, k, canonical), encoded(b, k, canonical))


def pair_of_bases(two, k):
    return Pair.of(*(kmers_of(bases, k, canonical=False) for bases in two))


def mutated(text, rate, seed=0):
    rng = np.random.default_rng(seed)
    swap = {"A": "C", "C": "G", "G": "T", "T": "A"}
    return "".join(swap[x] if rng.random() < rate else x for x in text)


def write_fasta(path, *texts):
    path.write_text("".join(f">r{number}\n{text}\n" for number, text in enumerate(texts)))
    return path
