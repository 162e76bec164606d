"""What is needed to get the same numbers again."""

import json
import platform
from importlib.metadata import version
from pathlib import Path

from sketchbias import __version__
from sketchbias.config.study import Study
from sketchbias.digests import file_digest, source_digest
from sketchbias.experiments.base import Context
from sketchbias.tables import whole_file

_LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib", "numba", "biopython", "snakemake")


def write_provenance(study: Study, context: Context, path: Path) -> None:
    genomes = {name for axes in study.axes for name in axes.get("genome", ())}
    files = {name: context.path({"genome": name}) for name in sorted(genomes)}
    record = {
        "seed": context.seed,
        "experiment": study.experiment_name,
        "grids": study.axes,
        "inputs": {
            name: {"file": file.name, "sha256": file_digest(file)}
            for name, file in files.items()
            if file
        },
        "versions": {"sketchbias": __version__, "python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
        "source": source_digest(lambda path, text: True),
    }
    with whole_file(path) as scratch:
        scratch.write_text(json.dumps(record, indent=1) + "\n")
