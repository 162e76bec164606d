import pytest

PAPER = ("-k", 16, "-w", 200)


def test_gives_all_three_divergences_and_the_interval(command):
    (row,) = command("divergence", "--jaccard", 0.189475, *PAPER, "--length", 10_000)
    values = [float(row[name]) for name in ("mash", "binomial", "debiased")]
    assert values == pytest.approx([0.07149, 0.06900, 0.05], abs=1e-5)
    assert 0.03 < float(row["low"]) < 0.05 < float(row["high"]) < 0.07
    assert "independent substitutions" in row["note"]
    assert "whole genomes use reweighted" in row["note"]


def test_without_a_length_there_is_no_interval(command):
    rows = command("divergence", "--jaccard", 0.5, 1, *PAPER)
    assert [(row["jaccard"], row["low"], row["high"]) for row in rows] == [
        ("0.5", "NA", "NA"),
        ("1.0", "NA", "NA"),
    ]
    assert "need the length" in rows[0]["note"]


def test_nothing_shared_gives_a_bound(command):
    (row,) = command("divergence", "--jaccard", 0, *PAPER, "--length", 10_000)
    assert 0.1 < float(row["low"]) < float(row["high"]) == 1
    assert "low is the lower bound" in row["note"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--jaccard", 65.7, *PAPER), "from 0 to 1, not '65.7'"),
        (("--jaccard", "nan", *PAPER), "from 0 to 1"),
        (("--jaccard", "0,5", *PAPER), "from 0 to 1"),
        (("--jaccard", 0.5, "-k", 16), "required: -w"),
        (("--jaccard", 0.5, *PAPER, "--length", 10), "at least one window"),
    ],
)
def test_refuses(refusal, arguments, cause):
    assert cause in refusal("divergence", *arguments)
