# The sketchbias workflow. Its settings are in config/config.yaml.
include: "workflow/Snakefile"


rule default:
    """Snakemake takes its default target from this file alone."""
    default_target: True
    input:
        rules.all.input,
