usage:
  mandatory-flags:
    desc: The rules run in the environment that runs Snakemake, so install sketchbias there first.
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: false
