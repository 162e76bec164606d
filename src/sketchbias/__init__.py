"""Measure, predict and correct the bias of the minimizer Jaccard estimator."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `sketchbias --help` does not wait for numba.
_HOMES = {
    "ContextFree": "sketches.sample",
    "Genome": "sequences.genome",
    "InputError": "errors",
    "Mapper": "mapping.mapper",
    "Sample": "sketches.sample",
    "Sketch": "sketches.base",
    "audit": "report.audit",
    "compare": "measure.compare",
    "compare_pairs": "measure.compare",
    "dist": "distance.dist",
    "divergence": "theory.conversion",
    "ecoli": "sequences.reader",
    "map_reads": "mapping.mapper",
    "read_genome": "sequences.reader",
    "register": "sketches.catalog",
    "sketch": "distance.build",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sketchbias' has no attribute {name!r}")
    return getattr(import_module(f"sketchbias.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
