"""What is needed to get the same numbers again."""

import json
import platform
from importlib.metadata import version
from pathlib import Path

from sketchbias import __version__
from sketchbias.config.study import Study
from sketchbias.digests import file_digest, source_digest
from sketchbias.experiments.base import FILE_KEYS, Context
from sketchbias.files import whole_file

_LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib", "numba", "biopython", "snakemake")


def write_provenance(study: Study, context: Context, path: Path) -> None:
    distinct = {tuple(map(cell.get, FILE_KEYS)): cell for cell in study.cells}
    files = {file for cell in distinct.values() for file in study.experiment.inputs(cell, context)}
    record = {
        "seed": context.seed,
        "experiment": study.experiment_name,
        "grids": study.axes,
        "inputs": [{"file": file.name, "sha256": file_digest(file)} for file in sorted(files)],
        "versions": {"sketchbias": __version__, "python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
        "source": source_digest(lambda path, text: True),
    }
    with whole_file(path) as scratch:
        scratch.write_text(json.dumps(record, indent=1) + "\n")
