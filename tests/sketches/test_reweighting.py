import numpy as np
import pytest
from examples import mutated, random_text

from sketchbias import Genome, compare, compare_pairs
from sketchbias.simulate import pairs
from sketchbias.sketches.reweighting import alpha_beta

FAMILIES = {
    "substituted": (
        21,
        lambda rng: pairs.related(rng, None, 100_000, 21, "substitutions", 0.01, True),
    ),
    "unrelated": (8, lambda rng: pairs.unrelated(rng, 8, 0.6)),
    "shuffled": (21, lambda rng: pairs.related(rng, None, 100_000, 21, "rearranged", 0, True)),
}


@pytest.mark.parametrize(
    ("w", "expected"),
    [(2, (-3.75, 6.5625)), (10, (-27.265216, 43.910388)), (200, (-588.261698, 931.877727))],
)
def test_the_weights_have_their_known_coefficients(w, expected):
    assert alpha_beta(w) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("family", FAMILIES)
def test_most_of_the_bias_is_removed(family):
    k, draw = FAMILIES[family]
    genomes = [Genome("", bases) for bases in draw(np.random.default_rng(1))]
    windows = [2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200]
    rows = compare(*genomes, k=k, w=windows, canonical=False, replicates=1024, theory=False)
    left = np.where(rows.w >= 20, 0.05, 0.2) * rows.bias.abs()
    assert ((rows.reweighted - rows.jaccard).abs() <= left + 4 * rows.reweighted_se).all()


def test_the_papers_worst_pairs_are_corrected(paper):
    path = paper / "unrelated_pairs_k7.fa.gz"
    rows = compare_pairs(path, k=7, w=20, canonical=False, replicates=1000)
    assert rows.bias.min() < -0.45
    assert (rows.reweighted - rows.jaccard).abs().max() < 0.005


def test_a_small_sketch_gets_no_value_but_a_reason():
    text = random_text(0, 400)
    rows = compare(Genome.from_text(text), Genome.from_text(mutated(text, 0.02)), w=[1, 2, 20])
    assert rows.reweighted[0] == pytest.approx(rows.jaccard[0])
    assert rows.reweighted.isna().tolist() == [False, False, True]
    assert "at least 50 minimizers" in rows.note[2]
