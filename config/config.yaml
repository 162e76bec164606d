# Every key is explained in config/README.md.
seed: 1

# Any FASTA file. Empty means the bundled E. coli K-12 MG1655.
genome:

# Names of files in config/studies, or paths of YAML files.
studies:
  - related
  - unrelated
  - permuted
  - window
  - length
  - formulas
  - consistency
  - sliding
  - hashes
  - theorems
  - divergence
