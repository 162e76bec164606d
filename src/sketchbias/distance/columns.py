"""A table that is too long to go row by row, as blocks of whole columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TextIO

import numpy as np

from sketchbias import tables
from sketchbias.tables import Row, tsv_field


@dataclass(frozen=True)
class Coded:
    """A column of text, as positions in a list of its values."""

    values: Sequence[str]
    codes: np.ndarray

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array(self.values, object)[self.codes]


Columns = dict[str, np.ndarray | Coded]


def write_tsv(blocks: Iterable[Columns], columns: Sequence[str], out: TextIO) -> None:
    """The same text as `tables.write_tsv`, several times faster."""
    tables.write_tsv([], columns, out)
    for block in blocks:
        lines = map("\t".join, zip(*(tsv_fields(block[name]) for name in columns), strict=True))
        out.write("\n".join([*lines, ""]))


def tsv_fields(column: np.ndarray | Coded) -> list[str]:
    """Each distinct value is formatted once."""
    if isinstance(column, Coded):
        distinct, codes = np.unique(column.codes, return_inverse=True)
        values = [column.values[code] for code in distinct]
    else:
        distinct, codes = np.unique(column, return_inverse=True)
        values = distinct.tolist()
    return np.array(list(map(tsv_field, values)), object)[codes].tolist()


def rows_of(blocks: Iterable[Columns]) -> Iterator[Row]:
    for block in blocks:
        columns = (np.asarray(column).tolist() for column in block.values())
        yield from (dict(zip(block, row, strict=True)) for row in zip(*columns, strict=True))
