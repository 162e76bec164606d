import numpy as np
import pytest
from examples import pair_of_bases, seeds
from hypothesis import given
from hypothesis import strategies as st
from naive import kmers as naive

from sketchbias import Genome, InputError
from sketchbias.simulate import pairs
from sketchbias.simulate.mutations import permute, substitute
from sketchbias.simulate.strings import random_string, substring


def kmers(bases, k):
    return naive.kmers(str(Genome("", bases)), k)


@given(seeds, st.integers(1, 5), st.floats(0.01, 1) | st.just(1.0))
def test_duplicate_free_strings_can_use_every_kmer(seed, k, share):
    length = max(int(share * 4**k), 1)
    found = kmers(random_string(np.random.default_rng(seed), length, k, False), k)
    assert len(set(found)) == len(found) == length


@given(seeds, st.integers(2, 6), st.integers(1, 300))
def test_a_permutation_keeps_the_kmers(seed, k, length):
    rng = np.random.default_rng(seed)
    bases = random_string(rng, length, k, True)
    assert sorted(kmers(permute(rng, bases, k), k)) == sorted(kmers(bases, k))


def test_substitutions_are_uniform_over_the_other_three_bases():
    size, rate = 300_000, 0.3
    counts = np.bincount(substitute(np.random.default_rng(0), np.zeros(size, np.uint8), rate))
    chances = np.array([1 - rate, *[rate / 3] * 3])
    assert (abs(counts - size * chances) < 4 * np.sqrt(size * chances * (1 - chances))).all()


@pytest.mark.parametrize(
    ("model", "surviving"),
    [
        ("substitutions", 0.98**21),
        ("indels", 0.985**21 * 0.995**20),  # an insertion breaks only the k-mers that span it
        ("clustered", 0.75 + 0.25 * 0.92**21),
        ("rearranged", 0.8 * 0.98**21),
    ],
)
def test_each_model_leaves_the_expected_share_of_kmers(model, surviving):
    rng = np.random.default_rng(0)
    drawn = (pairs.related(rng, None, 20_000, 21, model, 0.02, True) for _ in range(30))
    shares = [pair_of_bases(two, 21).shared / 20_000 for two in drawn]
    # Block borders and edits that restore a k-mer move the share by up to 0.01.
    assert abs(np.mean(shares) - surviving) < 0.01 + 4 * np.std(shares) / 30**0.5


@pytest.mark.parametrize("target", [0.1, 0.5, 0.9])
def test_unrelated_pairs_reach_their_target(target):
    rng = np.random.default_rng(0)
    drawn = [pair_of_bases(pairs.unrelated(rng, 7, target), 7) for _ in range(20)]
    jaccards = [pair.jaccard for pair in drawn]
    assert all(pair.duplicate_free for pair in drawn)
    assert abs(np.mean(jaccards) - target) < 5 * np.std(jaccards) / 20**0.5


def test_substrings_avoid_breaks():
    genome = Genome.from_text(["ACGT" * 5, "ACGGTCATTGNACGT", "AC"]).bases
    rng = np.random.default_rng(0)
    found = {str(Genome("", substring(rng, genome, 17, 3, True))) for _ in range(30)}
    assert found == {("ACGT" * 5)[:-1], ("ACGT" * 5)[1:]}


def test_impossible_requests_end_in_an_error():
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="only 64 3-mers"):
        random_string(rng, 65, 3, False)
    with pytest.raises(InputError, match="longer than the genome"):
        substring(rng, np.zeros(50, np.uint8), 49, 3, True)
    with pytest.raises(InputError, match="no duplicate-free substring"):
        substring(rng, np.zeros(50, np.uint8), 10, 3, False)
    with pytest.raises(InputError, match="no duplicate-free sequence"):
        pairs.related(rng, None, 250, 4, "substitutions", 0.5, False)
