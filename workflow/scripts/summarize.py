from pathlib import Path

from sketchbias.config.study import Study
from sketchbias.report.study import write_summaries
from sketchbias.studies.job import logged

with logged(snakemake.log[0]):
    studies = {name: Study(**settings) for name, settings in snakemake.params.studies.items()}
    write_summaries(studies, Path(snakemake.output[0]).parent)
