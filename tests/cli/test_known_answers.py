"""The command line against answers that were worked out elsewhere."""

import csv
from pathlib import Path

import pytest

VECTORS = Path(__file__).parents[1] / "data" / "vectors"


def table(path):
    with path.open() as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def assert_same_digits(found, expected):
    for column in found.keys() & expected.keys() - {"name_a", "name_b"}:
        decimals = len(expected[column].partition(".")[2])
        half_unit = 0.5000001 * 10**-decimals
        assert float(found[column]) == pytest.approx(float(expected[column]), abs=half_unit), column


@pytest.mark.parametrize("expected", table(VECTORS / "expected.tsv"), ids=lambda row: row["pair"])
def test_made_up_pairs(command, expected):
    strand = ["--forward"] * (expected["strand"] == "forward")
    rows = command(
        *("compare", "--pairs", VECTORS / "pairs.fa", "-k", expected["k"], "-w", expected["w"]),
        *("--hash", "minimap2", "--hash-seeds", 0, *strand),
    )
    (found,) = (row for row in rows if row["name_a"] == f"{expected['pair']}_a")
    assert found.keys() >= expected.keys() - {"pair", "strand"}
    assert_same_digits(found, expected)


def test_a_whole_table_of_configurations(command, tmp_path):
    out = tmp_path / "counts.tsv"
    options = ("-k", 5, "-w", 4, "--forward", "--configurations", out)
    command("compare", "--pairs", VECTORS / "pairs.fa", *options)
    found = [list(row.values())[2:] for row in table(out) if row["name_a"] == "unrelated_k5_a"]
    assert found == [list(row.values())[1:] for row in table(VECTORS / "configurations.tsv")]


def test_the_authors_own_results(command, paper):
    seeds = ",".join((paper / "hash_seeds.txt").read_text().split())
    expected = table(paper / "expected.tsv")
    found = {}
    for file, k, w in {(row["file"], row["k"], row["w"]) for row in expected}:
        options = ("-k", k, "-w", w, "--forward", "--hash", "minimap2", "--hash-seeds", seeds)
        rows = command("compare", "--pairs", paper / file, *options)
        found |= {(row["name_b"], w): row for row in rows}
    assert len(expected) == 32
    for row in expected:
        assert_same_digits(found[row["name_b"], row["w"]], row)
