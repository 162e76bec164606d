from pathlib import Path

from sketchbias.config.study import Study
from sketchbias.experiments.base import Context
from sketchbias.studies.gather import gather
from sketchbias.studies.job import logged
from sketchbias.studies.provenance import write_provenance

with logged(snakemake.log[0]):
    study = Study(**snakemake.params.study)
    context = Context(snakemake.params.context["seed"], snakemake.params.context["genome"])
    provenance = Path(snakemake.output.provenance)
    gather(study, context, list(map(Path, snakemake.input)), provenance.parent)
    write_provenance(study, context, provenance)
