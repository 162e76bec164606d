"""Join finished batches into a study's tables, in the order of the grid, one cell at a time."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import orjson

from sketchbias import tables
from sketchbias.config.study import Study
from sketchbias.experiments.base import Context
from sketchbias.studies.parquet import is_large, parquet_file
from sketchbias.studies.plan import cell_keys
from sketchbias.tables import Tables


def gather(study: Study, context: Context, batches: Sequence[Path], folder: Path) -> None:
    """Write `<table>.tsv` in `folder` for each of the study's tables."""
    with ExitStack() as stack:
        writers = [
            (name, stack.enter_context(tables.tsv_file(folder / f"{name}.tsv", columns)))
            for name, columns in study.tables.items()
        ]
        if is_large(study):
            writers += [
                ("pairs", stack.enter_context(parquet_file(folder / "pairs.parquet", study)))
            ]
        else:
            (folder / "pairs.parquet").unlink(missing_ok=True)  # of a grid that has since shrunk
        results = _results(cell_keys(study, context), batches)
        for cell, result in zip(study.cells, results, strict=True):
            for name, write in writers:
                write(row | cell for row in result.get(name, ()))


def _results(keys: Sequence[str], batches: Sequence[Path]) -> Iterator[Tables]:
    places = {}
    for path in batches:
        offset = 0
        with path.open("rb") as lines:
            for line in lines:
                places[line[: line.index(b"\t")].decode()] = path, offset
                offset += len(line)
    for key in keys:
        path, offset = places[key]
        with path.open("rb") as lines:
            lines.seek(offset + len(key))
            yield orjson.loads(lines.readline())
