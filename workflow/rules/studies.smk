rule compute:
    """Measure one batch of cells. Its name covers the cells, their inputs and the code."""
    output:
        "results/{study}/batches/{batch}.jsonl",
    log:
        "results/{study}/logs/{batch}.log",
    threads: lambda wildcards: batch_of(wildcards).threads
    priority: 1
    resources:
        mem_mb=lambda wildcards, attempt: batch_of(wildcards).megabytes * 2 ** (attempt - 1),
        runtime=lambda wildcards, attempt: batch_of(wildcards).minutes * 2 ** (attempt - 1),
    script:
        "../scripts/compute.py"


# A study's tables and figures depend on its file, so each study gets its own two rules.
for name in STUDIES.files:

    rule:
        name:
            f"gather_{name}"
        input:
            lambda _, name=name: STUDIES.plan(name).results,
        output:
            STUDIES.tables(name),
            provenance=f"results/{name}/provenance.json",
        localrule: True
        log:
            f"results/{name}/logs/gather.log",
        params:
            study=STUDIES.settings(name),
            digest=lambda _, name=name: STUDIES.grid_digest(name),
            context=STUDIES.config.model_dump(include={"seed", "genome"}),
        script:
            "../scripts/gather.py"

    if STUDIES.figures(name):

        rule:
            name:
                f"plot_{name}"
            input:
                STUDIES.tables(name),
            output:
                STUDIES.figures(name),
            localrule: True
            log:
                f"results/{name}/logs/plot.log",
            params:
                study=STUDIES.settings(name, "figures"),
                code=code_digest("figures"),
            script:
                "../scripts/plot.py"
