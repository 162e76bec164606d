from pathlib import Path

from sketchbias.studies.batch import run_batch
from sketchbias.studies.job import logged
from sketchbias.studies.plan import Batch

with logged(snakemake.log[0]):
    output = Path(snakemake.output[0])
    run_batch(Batch.read(output.with_suffix(".json")), output, snakemake.threads)
