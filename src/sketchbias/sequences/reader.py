"""The one reader of sequence files: FASTA, FASTQ, GenBank or EMBL, compressed or not."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TextIO

from sketchbias.errors import InputError
from sketchbias.sequences.genome import Genome

FilePath = str | os.PathLike[str]
ECOLI = Path(__file__).parent / "data" / "ecoli_k12_mg1655.fasta.gz"
_BLOCK = 2**16


def ecoli() -> Genome:
    """The bundled genome of E. coli K-12 MG1655, from NCBI."""
    return Genome("E. coli K-12 MG1655", read_genome(ECOLI).bases)


def read_genome(path: FilePath) -> Genome:
    """All records of a file as one genome. "-" is standard input."""
    return Genome.from_text((text for _, text in read_records(path)), label(path))


def read_pairs(path: FilePath) -> list[tuple[Genome, Genome]]:
    """Consecutive records of a file as pairs."""
    records = [
        Genome(name, Genome.from_text(text, label(path)).bases) for name, text in read_records(path)
    ]
    if len(records) % 2:
        raise InputError(f"{label(path)}: pairs need an even number of records, not {len(records)}")
    return list(zip(records[::2], records[1::2], strict=True))


def label(path: FilePath) -> str:
    """What messages and results call a file."""
    return "stdin" if path == "-" else os.fsencode(path).decode(errors="replace")


def read_records(path: FilePath) -> Iterator[tuple[str, str]]:
    """The name and the letters of each record, one record at a time."""
    with open_text(path) as text:
        yield from records_in(text)


def records_in(text: TextIO, first: str = "") -> Iterator[tuple[str, str]]:
    """`first` is the first line that is not blank, if it has been read already."""
    for title, letters in _parse(text, first):
        yield "".join(title.split(maxsplit=1)[:1]), letters


@contextmanager
def open_text(path: FilePath) -> Iterator[TextIO]:
    """A file's text, whatever its compression. Any failure to read it becomes an InputError."""
    from xopen import xopen

    try:
        # Opened by descriptor: without a name, xopen tells the compression from the content.
        descriptor = os.dup(sys.stdin.fileno()) if path == "-" else os.open(path, os.O_RDONLY)
        with (
            os.fdopen(descriptor, "rb") as raw,
            xopen(raw, "rt", threads=0, encoding="utf-8-sig", errors="replace") as text,
        ):
            yield text
    except MemoryError:
        raise
    except Exception as error:  # each decompressor and each parser raises its own kind
        raise InputError(f"{label(path)}: {_cause(error)}") from None


class _Lines(chain[str]):
    """Lines that Biopython takes for a file, so that the first one can be put back."""

    def read(self, size: int) -> str:
        return ""

    def readline(self) -> str:
        return next(self, "")


def _parse(text: TextIO, first: str) -> Iterator[tuple[str, str]]:
    from Bio import SeqIO

    first = first or next((line.lstrip() for line in text if not line.isspace()), "")
    lines = _Lines([first], text)
    if first.startswith(">"):
        return SeqIO.FastaIO.SimpleFastaParser(chain([first], _long_lines(text)))
    if first.startswith("@"):
        return (record[:2] for record in SeqIO.QualityIO.FastqGeneralIterator(lines))
    if first.startswith(("LOCUS ", "ID   ")):
        records = SeqIO.parse(_Lines(_closed(lines)), "genbank" if first[0] == "L" else "embl")
        return ((record.id, str(record.seq)) for record in records)
    if not first:
        raise InputError("the file is empty")
    if first.startswith("<"):
        raise InputError("this is an HTML or XML page, not a sequence file; did a download fail?")
    if "\0" in first or "\ufffd" in first:
        raise InputError("this is binary data or UTF-16, not a sequence file in plain text")
    raise InputError("no header line: FASTA starts with '>', and FASTQ with '@'")


def _long_lines(text: TextIO) -> Iterator[str]:
    """FASTA lines, with those between headers joined: Biopython's time goes by the line."""
    while block := text.read(_BLOCK) + text.readline():
        done = 0
        while (mark := block.find(">", done)) >= 0:
            start = block.rfind("\n", 0, mark) + 1
            yield block[done:start].replace("\n", "") or "\n"
            done = block.find("\n", mark) + 1 or len(block)
            yield block[start:done]
        yield block[done:].replace("\n", "") or "\n"


def _closed(lines: Iterator[str]) -> Iterator[str]:
    """GenBank and EMBL records end in //. Biopython would accept one that was cut off before it."""
    last = ""
    for line in lines:
        last = line.strip() or last
        yield line
    if last != "//":
        raise ValueError("no // at the end")


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    if isinstance(error, ValueError):
        return f"a record is truncated or malformed ({error})"
    return f"the compressed data is truncated or corrupt ({error})"
