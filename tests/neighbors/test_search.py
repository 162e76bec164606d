import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import kmers as naive_kmers
from naive import neighbors as naive

from sketchbias import InputError
from sketchbias.neighbors import Index, Sets, search
from sketchbias.neighbors.extra import optional
from sketchbias.neighbors.kdtree import KDTree

# Small whole numbers, so that ties and duplicates are common and distances are exact.
POINTS = st.lists(st.tuples(*[st.integers(-3, 3)] * 3), min_size=1, max_size=40)
SETS = st.lists(st.sets(st.integers(0, 9), min_size=1), min_size=1, max_size=20)
TEXTS = st.lists(st.text("ab", max_size=6), min_size=1, max_size=10)
GOALS = st.fixed_dictionaries({"top": st.integers(1, 50)}) | st.fixed_dictionaries(
    {"radius": st.sampled_from([0, 0.5, 1, 2, 3])}, optional={"top": st.integers(1, 5)}
)


def triples(found):
    return list(zip(*(column.tolist() for column in found), strict=True))


@pytest.mark.parametrize(
    ("metric", "method", "items"),
    [
        *(
            (m, way, POINTS)
            for m in ("euclidean", "manhattan", "chebyshev")
            for way in ("exact", "kdtree")
        ),
        ("hamming", "exact", POINTS.map(lambda rows: [[x - 4 for x in row] for row in rows])),
        ("jaccard", "exact", SETS),
        ("edit", "exact", TEXTS),
    ],
)
@given(draw=st.data(), goal=GOALS)
def test_exact_methods_equal_the_plain_scan_even_in_ties(metric, method, items, draw, goal):
    data, queries = draw.draw(items), draw.draw(st.none() | items)
    found = search(data, queries, metric=metric, method=method, threads=2, **goal)
    assert triples(found) == naive.search(data, queries, metric, **goal)


@pytest.mark.parametrize("method", ["exact", "kdtree"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "minkowski:p=3"])
@pytest.mark.parametrize("goal", [{"top": 4}, {"radius": 0.6}])
def test_real_numbers(metric, method, goal):
    data, queries = np.split(np.random.default_rng(1).standard_normal((1220, 4)), [1200])
    expected = naive.search(data.tolist(), queries.tolist(), metric, **goal)
    found = search(data, queries, metric=metric, method=method, **goal)
    np.testing.assert_allclose(triples(found), expected, atol=1e-12)


@pytest.mark.parametrize("scale", [1e-25, 1, 1e18])
def test_single_precision_loses_nothing_among_near_points_far_from_the_centre(scale):
    rng = np.random.default_rng(2)
    data = (1e7 * rng.integers(3, size=(600, 1)) + 1e-3 * rng.standard_normal((600, 5))) * scale
    expected = naive.search(data.tolist(), data[:30].tolist(), "euclidean", top=3)
    found = search(data, data[:30], metric="euclidean", top=3, method="exact")
    np.testing.assert_allclose(triples(found), expected, rtol=1e-12)


def test_a_query_far_outside_the_data():
    found = search([[0.0], [1e-25], [2e-25]], [[1e25]], metric="euclidean", top=1)
    assert found.distance.tolist() == [1e25]


@pytest.mark.parametrize(("metric", "method"), [("euclidean", "kdtree"), ("cosine", "kdtree")])
def test_epsilon_bounds_the_distance(metric, method):
    data = np.random.default_rng(3).standard_normal((2000, 10))
    least = search(data, metric=metric, top=1).distance
    ratios = search(data, metric=metric, top=1, epsilon=2, method=method).distance / least
    assert 1 < ratios.max() <= 3


def test_the_decision_form():
    data = np.random.default_rng(4).standard_normal((2000, 6))
    least = search(data, metric="euclidean", top=1).distance
    found = search(data, metric="euclidean", top=1, radius=0.6, epsilon=0.5, method="kdtree")
    assert set(np.flatnonzero(least <= 0.6)) <= set(found.query) < set(range(2000))
    assert found.distance.max() <= 0.6 * 1.5


def test_shortest_paths_with_parallel_edges_and_an_island():
    edges = [[0, 1, 5], [0, 1, 2], [2, 1, 1], [0, 2, 9], [3, 4, 0]]
    found = search(edges, [0, 3], metric="path", top=5)
    assert triples(found) == [(0, 0, 0), (0, 1, 2), (0, 2, 3), (1, 3, 0), (1, 4, 0)]


@given(st.lists(st.text("ACGTN", max_size=12)), st.integers(1, 4))
def test_kmer_sets(texts, k):
    sets = Sets.of_kmers(texts, k, canonical=False)
    expected = [sorted(map(naive_kmers.code, naive.kmer_positions(text, k))) for text in texts]
    assert [sets[i : i + 1].tokens.tolist() for i in range(len(sets))] == expected


def test_empty_sets_have_no_neighbours():
    with pytest.warns(UserWarning, match="2 of 4"):
        found = search([{"a"}, set(), {"a", "b"}, set()], metric="jaccard", top=3)
    assert triples(found) == [(0, 2, 0.5), (2, 0, 0.5)]


def test_auto_chooses_by_the_data():
    rng = np.random.default_rng(5)
    noise = rng.standard_normal((30_000, 64))
    clustered = rng.standard_normal((3000, 64)).repeat(10, axis=0) + 0.05 * noise

    def choice(data, queries=10**6, **settings):
        index = Index(data, metric="euclidean", top=5, expected_queries=queries, **settings)
        index.search(data[:50] + 1e-3)
        return index.method

    assert choice(noise[:, :3]) == "kdtree"
    assert choice(noise, recall=0.9) == "exact"
    assert choice(clustered, recall=0.9) == "lsh"
    assert choice(clustered, recall=0.9, queries=50) == "exact"
    assert choice(clustered) != "lsh"


def test_a_tree_examines_the_cells_within_reach():
    space = Index(np.arange(64.0)[:, None], metric="euclidean", top=1).space
    examined = KDTree(space).examined(np.full((3, 1), 8.0), np.array([1, 10, 100]))
    assert examined.tolist() == [16, 32, 64]


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        ([[1, np.nan]], {}, "row 0, column 1.*missing"),
        ([[1, np.inf]], {}, "beyond"),
        ([[1, 2], [3]], {}, "one length"),
        ([1, 2], {}, "rows and columns"),
        ([[1], [0]], {"metric": "cosine"}, "row 1.*zeros"),
        (["AC", "A"], {"metric": "hamming"}, "one length"),
        (["AC", "A"], {"metric": "jaccard"}, "of_kmers"),
        (np.array([[2]]), {"metric": "jaccard"}, "only 0 and 1"),
        ([[0, 1, -1]], {"metric": "path"}, "negative"),
        ([[0, 1.5]], {"metric": "path"}, "numbered"),
        ([[1]], {"metric": "euclidian"}, "did you mean 'euclidean'"),
        ([[1]], {"metric": "minkowski:p=0.5"}, "at least 1"),
        ([[1]], {"metric": "chebyshev", "method": "lsh"}, "no LSH family"),
        ([[1]], {"metric": "hamming", "method": "kdtree"}, "KD-tree"),
        ([[1]], {"method": "lsh", "recall": 1}, "cannot promise"),
        ([[1]], {"recall": 95}, "fraction"),
        ([[1]], {"radius": -1}, "radius"),
        ([[1]], {"top": None}, "top"),
        (np.zeros((10**5, 1)), {"top": 10**4}, "limit"),
        (np.zeros((10**5, 1)), {"top": None, "radius": 1}, "limit"),
    ],
)
def test_refusals(data, settings, cause):
    with pytest.raises(InputError, match=cause):
        search(data, **{"metric": "euclidean", "top": 1} | settings)


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "igraph", None)
    with pytest.raises(InputError, match=r"pip install 'sketchbias\[neighbors\]'"):
        optional("igraph", "finding communities")
