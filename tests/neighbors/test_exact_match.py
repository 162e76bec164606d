import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import neighbors as naive

from sketchbias import InputError, ecoli
from sketchbias.neighbors import CuckooTable, KmerIndex, SortedKmerIndex, UniversalHash
from sketchbias.neighbors.exact_match.cuckoo import THRESHOLDS

DNA = st.text("ACGTN", max_size=80)
KEYS = st.integers(0, 2**64 - 1) | st.integers(0, 20)


def test_the_worked_example():
    index = KmerIndex("ACGACGT", 3)
    assert index["ACG"].tolist() == [0, 3]
    assert not any(kmer in index for kmer in ("AAA", "ACGA", "ANG"))


def test_a_canonical_index_finds_both_strands():
    assert KmerIndex("AACNGTT", 3, canonical=True)["GTT"].tolist() == [0, 4]


@pytest.mark.parametrize("kind", [KmerIndex, SortedKmerIndex])
@given(text=DNA, query=DNA, k=st.integers(1, 5))
def test_an_index_equals_a_dictionary(kind, text, query, k):
    index, expected = kind(text, k), naive.kmer_positions(text, k)
    assert {kmer: positions.tolist() for kmer, positions in index.items()} == expected
    matches = [(i, j) for i in range(len(query)) for j in expected.get(query[i : i + k], [])]
    assert list(zip(*index.matches(query), strict=True)) == matches


def test_the_index_equals_a_dictionary_on_e_coli():
    genome, k = ecoli(), 9
    text, expected = str(genome), {}
    for i in range(len(text) - k + 1):
        expected.setdefault(text[i : i + k], []).append(i)
    index = KmerIndex(genome, k)
    which, positions = index.matches("N".join(expected))
    assert len(index) == len(expected)
    assert np.bincount(which // (k + 1)).tolist() == list(map(len, expected.values()))
    assert positions.tolist() == [i for places in expected.values() for i in places]


@given(st.lists(KEYS), st.lists(KEYS), st.sampled_from(list(THRESHOLDS)), st.integers(1, 5))
def test_a_table_that_must_be_rebuilt_equals_a_dictionary(keys, others, shape, steps):
    table = CuckooTable(4, *shape, steps)
    table.insert(keys, np.arange(len(keys)))
    expected = {key: value for value, key in enumerate(keys)}
    assert table.find(keys + others).tolist() == [expected.get(key, -1) for key in keys + others]
    assert len(table) == len(expected)


@pytest.mark.parametrize("shape", THRESHOLDS)
def test_a_table_fills_to_its_threshold_and_the_failure_loses_no_key(shape):
    # With (2, 1), the load at failure scatters by about slots ** (-1 / 3), so it needs the most.
    table = CuckooTable(2**25 if shape == (2, 1) else 2**17, *shape)
    keys = np.arange(int(min(THRESHOLDS[shape] + 0.02, 1.01) * table.slots))
    left, values = table.fill(keys, keys)
    assert table.load == pytest.approx(THRESHOLDS[shape], abs=0.01)
    found = table.find(keys)
    assert left.size and (found[values] == -1).all()
    found[left] = values
    assert np.array_equal(found, keys)


def test_universal_hashes_collide_for_3_of_31_functions():
    family = [UniversalHash(8, a, b, 31) for a in range(1, 31) for b in range(31)]
    values = np.array([function(np.arange(31)) for function in family])
    collisions = (values[:, :, None] == values[:, None, :]).sum(axis=0)
    assert set(collisions[~np.eye(31, dtype=bool)]) == {len(family) * 3 // 31}


@given(st.integers(0, 2**61 - 2), st.integers(0, 1000))
def test_a_universal_hash_equals_its_formula(key, seed):
    function = UniversalHash.draw(1000, seed)
    assert function([key]) == (function.a * key + function.b) % (2**61 - 1) % 1000


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: KmerIndex("ACGT", 33), "up to 32"),
        (lambda: CuckooTable(8, choices=1), "choices"),
        (lambda: CuckooTable(8).insert([1], [-1]), "one value"),
        (lambda: CuckooTable(8).find([1.5]), "whole numbers"),
        (lambda: UniversalHash(8, 1, 0, 33), "prime"),
        (lambda: UniversalHash(8, 1, 0, 31)([31]), "0 to 30"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
