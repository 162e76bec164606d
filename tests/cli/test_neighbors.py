import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from naive import neighbors as naive

from sketchbias.neighbors import read_table

ROWS = [[5.1, 3.5, -1.25], [4.9, 3.0, 1.5], [7.0, 3.25, 4.75], [6.5, 3.2, 4.5]]
NEAREST = ("--metric", "euclidean", "--top", 1)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="data.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def lines(pattern, rows=ROWS):
    return "".join(pattern.format(*row, i=i) for i, row in enumerate(rows))


def triples(rows):
    return [(int(row["query"]), int(row["neighbor"]), float(row["distance"])) for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        lines("{},{},{}\n"),
        "x\ty\tz\n" + lines("{}\t{}\t{}\n"),
        "\ufeff" + lines("{},{},{}\r\n"),
        lines("{},{},{}\r"),
        "sep=;\nname;x;y;z\n" + lines("a{i};{};{};{}\n;;;\n").replace(".", ","),
        lines("{}\t{}\t{}\n").replace(".", ","),
        lines('"{}"|"{}"|"{}"\n').replace(".", ",").replace("|", ","),
        "\n# a comment\n" + lines("  {}   {} {}\n\n"),
        "id,x,y,z\n" + lines("7{i}3,{},{},{}\n"),
        "x,y,z,\n" + lines("{}, {}, {},\n"),
        ",0,1,2\n" + lines("{i},{},{},{}\n"),
        '"x" "y" "z"\n' + lines('"{i}" {} {} {}\n'),
        "#OTU ID\tx\ty\tz\n" + lines("otu {i}\t{}\t{}\t{}\n"),
        lines('"Smith, {i}; Jr",{},{},{}\n'),
        lines("caf\xe9,{:e},{:e},{:e}\n").encode("latin-1"),
        gzip.compress(lines("{},{},{}\n").encode(), mtime=0),
    ],
)
def test_tables_as_people_save_them(command, content):
    found = triples(command("neighbors", saved(content), *NEAREST))
    np.testing.assert_allclose(found, naive.search(ROWS, None, "euclidean", 1), rtol=1e-12)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("x,y\n", "no numbers"),
        ("x,y\n1,2\n3,\n", "line 3, column 'y': the value is missing"),
        ("1,2\n\n3,NA\n4,5\n", "line 3, column 2: the value is missing"),
        ("1,nan\n3,4\n", "line 1, column 2: the value is missing"),
        ("1,,2\n3,,4\n", "column 2: the value is missing"),
        ("1,2\n3,4\n5,six\n", "'six' is not a plain number"),
        ("x,y\n1,5%\n2,6%\n", "'5%' is not a plain number"),
        ("x,y\n1,5 kg\n2,6 kg\n", "'5 kg' is not a plain number"),
        ("1,2\n3,4,5\n6,7\n", "line 2 has 3"),
        ("1,2,3\n4,5,6\n7,8\n", "line 3 has 2"),
        ("My data\nx,y,z\n1,2,3\n", "titles"),
        ("My data,,\nx,y,z\n1,2,3\n", "titles"),
        ("a,1\nb,2\nTotal,3\n", "'Total', seems to sum"),
        ("1,2.x\n3,4\n", "--header"),
        ("0,1,2\n" + lines("{},{},{}\n"), "--header"),
        (lines("{i},{},{},{}\n", ROWS * 2), "--ids"),
        ("1,234\t2\n3\t4\n", "thousands"),
        ("1.234;2,5\n3;4\n", "thousands"),
        ("1,2\n".encode("utf-16"), "UTF-16"),
        (">a\nACGT\n", "jaccard"),
    ],
)
def test_a_bad_table_is_named_with_the_cause(refusal, content, cause):
    message = refusal("neighbors", saved(content), *NEAREST)
    assert "data.csv" in message
    assert cause in message


def test_options_settle_what_is_ambiguous(command):
    clean = command("neighbors", saved(lines("{},{},{}\n")), *NEAREST)
    ambiguous = saved("0,1,2,3\n" + lines("{i},{},{},{}\n"))
    assert command("neighbors", ambiguous, *NEAREST, "--header", "--ids") == clean
    assert len(command("neighbors", ambiguous, *NEAREST, "--no-header", "--no-ids")) == 5


def test_a_text_column_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="'species' holds text"):
        table = read_table(saved("x,y,z,species\n" + lines("{},{},{},setosa\n")))
    assert table.values.tolist() == ROWS


def test_npy_queries_and_a_radius(command, refusal):
    np.save("data.npy", ROWS)
    arguments = ("--metric", "manhattan", "--radius", 3, "--queries", saved("7,3,4\n", "q.csv"))
    expected = naive.search(ROWS, [[7, 3, 4]], "manhattan", radius=3)
    np.testing.assert_allclose(triples(command("neighbors", "data.npy", *arguments)), expected)
    cut = saved(Path("data.npy").read_bytes()[:-9], "cut.npy")
    assert "cut.npy: not a complete" in refusal("neighbors", cut, *NEAREST)


def test_query_columns_are_matched_by_name(command, refusal):
    arguments = ("neighbors", saved("x,y,z\n" + lines("{},{},{}\n")), *NEAREST, "--queries")
    assert triples(command(*arguments, saved("z,x,y\n1.5,4.9,3\n", "q"))) == [(0, 1, 0)]
    assert "q: its columns" in refusal(*arguments, saved("x,y,w\n1,2,3\n", "q"))
    assert "q: has 2 columns" in refusal(*arguments, saved("1,2\n", "q"))


@pytest.mark.parametrize("metric", ["jaccard", "hamming", "edit"])
def test_sequences(command, metric):
    texts = ["ACGTTGCAAC", "ACGTTGCTAC", "TTGTTGCAAG"]
    fasta = saved("".join(f">={i} x\n{t[:4].lower()}\n{t[4:]}\n" for i, t in enumerate(texts)))
    kmers = ("-k", 3, "--forward") if metric == "jaccard" else ()
    items = [set(naive.kmer_positions(text, 3)) for text in texts] if kmers else texts
    rows = command("neighbors", fasta, "--metric", metric, "--top", 2, "--names", *kmers)
    assert triples(rows) == naive.search(items, None, metric, 2)
    assert (rows[0]["query_name"], rows[0]["neighbor_name"]) == ("'=0", f"'={rows[0]['neighbor']}")


@pytest.mark.parametrize("k", [21, 40])
def test_kmers_are_canonical(command, k):
    fasta = saved(f">a\n{'AAC' * 20}\n>b\n{'GTT' * 20}\n")
    rows = command("neighbors", fasta, "--metric", "jaccard", "--radius", 0, "-k", k)
    assert triples(rows) == [(0, 1, 0), (1, 0, 0)]


def test_a_graph(command):
    edges = saved("from,to\n" + "".join(f"{i},{i + 1}\n" for i in range(9)))
    rows = command(
        "neighbors", edges, "--metric", "path", "--radius", 2, "--queries", saved("0", "q")
    )
    assert triples(rows) == [(0, 0, 0), (0, 1, 1), (0, 2, 2)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--metric", "cosine"), "--top"),
        (("--metric", "cosin", "--top", 1), "did you mean"),
        (("--metric", "cosine", "--radius", "nan"), "radius"),
        (("--metric", "cosine", "--radius", 1, "--epsilon", 1), "needs top"),
        ((*NEAREST, "--recall", 95), "fraction"),
        ((*NEAREST, "-k", 5), "jaccard"),
        (NEAREST, "absent.csv: no such file"),
    ],
)
def test_bad_options(refusal, arguments, cause):
    assert cause in refusal("neighbors", "absent.csv", *arguments)


def test_standard_input_without_the_extra_or_heavy_imports():
    script = (
        "import sys; sys.modules.update(dict.fromkeys(sys.argv[1].split()));"
        "from sketchbias.cli import main; sys.exit(main(sys.argv[2:]))"
    )
    hidden = "igraph rapidfuzz rdkit sklearn threadpoolctl pandas scipy.stats"
    arguments = [sys.executable, "-c", script, hidden, "neighbors", "-", *map(str, NEAREST)]
    printed = subprocess.check_output(arguments, input="0,0\n3,4\n", text=True)
    assert printed == "query\tneighbor\tdistance\n0\t1\t5.0\n1\t0\t5.0\n"
