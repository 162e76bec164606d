"""A large study's table of pairs as Parquet, written a block of rows at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sketchbias.config.study import Study
from sketchbias.files import whole_file
from sketchbias.tables import Row, Rows

LARGE = 100_000  # rows
_BLOCK = 20_000


def is_large(study: Study) -> bool:
    return study.pair_count >= LARGE


@contextmanager
def parquet_file(path: Path, study: Study) -> Iterator[Callable[[Rows], None]]:
    """Yields a function that adds rows to the file."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = dict.fromkeys(study.tables["pairs"], pa.float64()) | {"pair": pa.int64()}
    types |= {name: pa.string() for name in study.experiment.texts if name in types}
    types |= {key: pa.infer_type(values) for axes in study.axes for key, values in axes.items()}
    schema = pa.schema(types.items())
    waiting: list[Row] = []

    def flush() -> None:
        arrays = [
            pa.array([r.get(f.name) for r in waiting], f.type, from_pandas=True) for f in schema
        ]
        writer.write_table(pa.table(arrays, schema=schema))
        waiting.clear()

    def write(rows: Rows) -> None:
        waiting.extend(map(dict, rows))
        if len(waiting) >= _BLOCK:
            flush()

    with whole_file(path) as scratch, ParquetWriter(scratch, schema) as writer:
        yield write
        flush()
