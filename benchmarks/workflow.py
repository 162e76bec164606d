"""The workflow: the paper's studies, and sweeps of many cells."""

import os
import re
import tempfile
from pathlib import Path

from timing import SKETCHBIAS, command, ours

from sketchbias.studies.plan import Batch

SWEEP = """
grid:
  duplicates: true
  k: [15, 21]
  w: {from: 10, to: 250, step: 10}
  rate: {from: 0.001, to: 0.2, count: %d}
  pairs: 6
figures: [{name: map, kind: heatmap, x: rate, y: w, value: bias}]
"""


def run(folder, *words, **options):
    folder.mkdir(exist_ok=True)
    return command([*SKETCHBIAS, "run", *words], 1, cwd=folder, **options)


def batches(folder, study="*"):
    """The estimated and the measured seconds of each computing job."""
    for result in folder.glob(f"results/{study}/batches/*.jsonl"):
        log = (result.parents[1] / "logs" / f"{result.stem}.log").read_text()
        yield (
            Batch.read(result.with_suffix(".json")).seconds,
            float(re.findall(r"Done in (\S+)", log)[0]),
        )


def measurements():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        own_cache = {"env": os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}}
        cold = run(folder / "cold", "--", "--cores", 2, **own_cache)
        warm = run(folder / "warm", "--", "--cores", 2, **own_cache)
        yield {"task": "The default workflow, 2 cores", "tool": "sketchbias", "target": 60} | warm
        yield ours(
            "What compiling adds to its first run", cold["value"] - warm["value"], "s", target=60
        )
        misses = []
        for study in sorted(path.parent.name for path in folder.glob("warm/results/*/batches")):
            estimated, measured = map(sum, zip(*batches(folder / "warm", study), strict=True))
            misses.append(max(estimated / measured, measured / estimated))
            yield ours(f"Computing the study `{study}`", measured, "s")

        (large := folder / "large.yaml").write_text(SWEEP % 2000)
        planning = run(folder / "plan", large, "--", "--dry-run")
        yield {"task": "A dry run of 100,000 cells", "tool": "sketchbias", "target": 10} | planning
        (sweep := folder / "sweep.yaml").write_text(SWEEP % 200)
        one, two = (run(folder / str(n), sweep, "--", "--cores", n, **own_cache) for n in (1, 2))
        estimated, measured = map(sum, zip(*batches(folder / "1"), strict=True))
        misses.append(max(estimated / measured, measured / estimated))
        yield {"task": "10,000 cells, 1 core", "tool": "sketchbias"} | one
        yield ours(
            "10,000 cells: share of the time outside the computation",
            1 - measured / one["value"],
            "",
            target=0.15,
        )
        yield ours(
            "10,000 cells: two cores over one", two["value"] / one["value"], "", target=1 / 1.8
        )
        yield ours("The cost model's worst factor, over these studies", max(misses), "", target=2)
