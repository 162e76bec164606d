"""Files as people save them give the clean file's result, or one message that names the cause."""

import bz2
import gzip
import lzma
import os
import subprocess
import textwrap
import threading
from io import StringIO
from unittest import mock

import pytest
from Bio import SeqIO, bgzf
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from examples import mutated, random_text, write_fasta
from hypothesis import given
from hypothesis import strategies as st
from naive import kmers as naive
from projects import SKETCHBIAS
from xopen import xopen

from sketchbias import compare, read_genome, sketch
from sketchbias.sequences import reader

RECORDS = [random_text(0, 40_000), random_text(1, 700), random_text(2, 90)]
OTHER = mutated("".join(RECORDS), 0.02)


def fasta(records=RECORDS, width=60, header=">r{}"):
    wrapped = ("\n".join(x[i : i + width] for i in range(0, len(x), width)) for x in records)
    return "".join(f"{header.format(n)}\n{text}\n" for n, text in enumerate(wrapped)).encode()


def fastq(between=""):
    return "".join(f"@r\n{x}\n+\n{'@' * len(x)}\n{between}" for x in RECORDS).encode()


def flat_file(kind):
    notes = {"molecule_type": "DNA"}
    records = [SeqRecord(Seq(x), "r", "r", annotations=notes) for x in RECORDS]
    SeqIO.write(records, text := StringIO(), kind)
    return text.getvalue().encode()


def written(opener, data, tmp_path):
    with opener(tmp_path / "scratch.zst", "wb") as out:
        out.write(data)
    return (tmp_path / "scratch.zst").read_bytes()


CLEAN = fasta()
SAME = {
    "fastq.fa": fastq(),
    "blank lines.fq": b"\n" + fastq("\n"),
    "crlf.fq": fastq().replace(b"\n", b"\r\n"),
    "bom.fq": b"\xef\xbb\xbf" + fastq(),
    "fasta.fq": CLEAN,
    "genome.gbk": flat_file("genbank"),
    "genome.embl": flat_file("embl"),
    "one line.fa": fasta(width=10**6),
    "narrow.fa": fasta(width=1),
    "crlf.fa": CLEAN.replace(b"\n", b"\r\n"),
    "cr.fa": CLEAN.replace(b"\n", b"\r"),
    "no final newline.fa": CLEAN[:-1],
    "bom.fa": b"\xef\xbb\xbf" + CLEAN,
    "blank lines.fa": b"\n \n" + CLEAN.replace(b"\n", b"\n\n"),
    "trailing spaces.fa": CLEAN.replace(b"\n", b" \t\n"),
    "headers.fa": fasta(header=">é {}\tβ > x\u2028ACGT"),
    "latin-1 header.fa": CLEAN.replace(b">r", b">\xe9"),
    "lower.fa": CLEAN.lower(),
    "soft-masked.fa": CLEAN.replace(b"AC", b"ac"),
    "rna.fa": CLEAN.replace(b"T", b"U"),
    "génome à l'essai.fa": CLEAN,
    "reordered.fa": fasta(RECORDS[::-1]),
    "other strand.fa": fasta(map(naive.reverse_complement, RECORDS)),
    "same names.fa": fasta(header=">same"),
    "no names.fa": fasta(header=">"),
    "short records.fa": fasta(["", "ACGT", *RECORDS, ""]),
    "scaffold.fa": fasta([f"{RECORDS[0]}NNNN{RECORDS[1]}R{RECORDS[2]}"]),
    "plain.fa.gz": CLEAN,
    "gzip.fa.bz2": gzip.compress(CLEAN),
}
COMPRESSORS = {
    "gz": lambda data, _: gzip.compress(data),
    "bz2": lambda data, _: bz2.compress(data),
    "xz": lambda data, _: lzma.compress(data),
    "zst": lambda data, folder: written(xopen, data, folder),
    "bgz": lambda data, folder: written(bgzf.BgzfWriter, data, folder),
}
REFUSED = {
    "empty": (b"", "the file is empty"),
    "blank": (b"\n\n", "the file is empty"),
    "header only": (b">r\n", "no usable k-mer"),
    "too short": (b">r\nACGT\n", "no usable k-mer"),
    "unknown": (b">r\n" + b"N" * 99, "no usable k-mer"),
    "protein": (b">p\nMKVLAAGIVGLLLAQEPSFTWYHRNDC\n", "protein"),
    "no header": (RECORDS[1].encode(), "no header line"),
    "text first": (b"my genome\n" + CLEAN, "no header line"),
    "html": (b"<!DOCTYPE html>\n<html>404</html>", "HTML"),
    "binary": (bytes(range(256)) * 9, "binary"),
    "utf-16": (CLEAN.decode().encode("utf-16"), "UTF-16"),
    "glued": (CLEAN[:-1] + CLEAN, "'>' is not a DNA letter"),
    "zeroed end": (CLEAN + bytes(99), "is not a DNA letter"),
    "cut qualities": (fastq()[:-20], "truncated"),
    "cut read": (fastq()[:-120], "truncated"),
    "cut genbank": (flat_file("genbank")[:9000], "truncated"),
    "corrupt gzip": (gzip.compress(CLEAN)[:-8] + bytes(8), "corrupt"),
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    other = write_fasta(tmp_path_factory.mktemp("other") / "other.fa", OTHER)

    def of(path):
        row = compare(path, other, hash_seeds=[1], theory=False).iloc[0]
        counts = row[["kmers_a", "shared", "sketch_shared", "sketch_union"]].tolist()
        return counts, sketch(path, sketch="minimizer:w=9")[0].values.tolist()

    return of


@pytest.fixture(scope="module")
def clean(result, tmp_path_factory):
    found = result(write_fasta(tmp_path_factory.mktemp("clean") / "clean.fa", *RECORDS))
    assert found[0][0] == len(set(naive.kmers("N".join(RECORDS), 21, canonical=True)))
    return found


@pytest.mark.parametrize("name", SAME)
def test_the_form_of_a_file_changes_nothing(tmp_path, result, clean, name):
    (tmp_path / name).write_bytes(SAME[name])
    assert result(tmp_path / name) == clean


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_compression_is_read_to_its_last_member_and_not_when_cut(
    tmp_path, result, clean, refusal, kind
):
    data = b"".join(COMPRESSORS[kind](part, tmp_path) for part in (CLEAN[:999], CLEAN[999:]))
    (path := tmp_path / "genome.fa").write_bytes(data)
    assert result(path) == clean
    path.write_bytes(data[:-500])
    assert f"{path}: the compressed data is truncated" in refusal("compare", path, path)


@given(
    st.permutations(RECORDS),
    st.integers(0, 7),
    st.integers(1, 50_000),
    st.sampled_from([*COMPRESSORS, None]),
)
def test_order_strand_width_and_compression_change_nothing(
    tmp_path_factory, result, clean, records, flips, width, kind
):
    folder = tmp_path_factory.mktemp("form")
    data = fasta(
        [naive.reverse_complement(x) if flips >> i & 1 else x for i, x in enumerate(records)], width
    )
    (folder / "genome").write_bytes(COMPRESSORS[kind](data, folder) if kind else data)
    assert result(folder / "genome") == clean


@given(st.lists(st.text("ACGTNa", max_size=40), min_size=1), st.integers(1, 60), st.booleans())
def test_blocks_of_any_size_give_the_joined_records(tmp_path_factory, records, block, as_fastq):
    path = tmp_path_factory.mktemp("blocks") / "genome"
    reads = "".join(f"@r\n{x}\n+\n{'I' * len(x)}\n" for x in records)
    path.write_bytes(reads.encode() if as_fastq else fasta(records, 7))
    with mock.patch.object(reader, "_BLOCK", block):
        assert str(read_genome(path)) == "N".join(records).upper()
        assert ["".join(x.split()) for _, x in reader.read_records(path)] == records


def test_a_named_pipe_and_standard_input_are_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[gzip.compress(CLEAN)], daemon=True).start()
    command = [*SKETCHBIAS, "dist", "-", pipe, "--format", "matrix"]
    printed = subprocess.check_output(command, input=bz2.compress(CLEAN), timeout=200)
    assert printed.splitlines()[1] == b"stdin\t0.0\t0.0"


def test_gaps_are_removed_with_a_warning(tmp_path):
    path = write_fasta(tmp_path / "aligned.fa", "-.".join(textwrap.wrap(RECORDS[1], 7)))
    with pytest.warns(UserWarning, match="aligned.fa: alignment gaps"):
        assert str(read_genome(path)) == RECORDS[1]


@pytest.mark.parametrize("program", ["compare", "dist"])
@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, refusal, name, program):
    content, cause = REFUSED[name]
    (path := tmp_path / "bad.fa").write_bytes(content)
    message = refusal(program, write_fasta(tmp_path / "good.fa", RECORDS[1]), path)
    assert f"{path}: " in message
    assert cause in message


def test_what_is_no_file_or_no_pair_is_refused(tmp_path, refusal):
    odd = write_fasta(tmp_path / "odd.fa", *RECORDS)
    assert "missing.fa: no such file" in refusal("compare", odd, tmp_path / "missing.fa")
    assert f"{tmp_path}: is a directory" in refusal("compare", odd, tmp_path)
    assert "odd.fa: pairs need an even number of records, not 3" in refusal(
        "compare", "--pairs", odd
    )
