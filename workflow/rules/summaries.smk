rule summarize:
    """Check every claim, and write the report."""
    input:
        [STUDIES.tables(name) + STUDIES.figures(name) for name in STUDIES.files],
        expand("results/{study}/provenance.json", study=STUDIES.files),
    output:
        SUMMARIES,
    localrule: True
    log:
        "results/logs/summarize.log",
    params:
        studies={
            name: STUDIES.settings(name, "title", "description", "figures", "claims")
            for name in STUDIES.files
        },
        code=code_digest("report", "studies"),
    script:
        "../scripts/summarize.py"
