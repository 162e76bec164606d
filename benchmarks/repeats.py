"""How close `predicted_bias` is to the measurement on real genomes, wherever it is given.

python benchmarks/repeats.py > repeats.tsv    # about 5 minutes on one core
"""

import sys
from itertools import combinations

import pandas as pd
from inputs import real_genomes

from sketchbias import compare_pairs

SPECIES = ("H.Pylori", "S.Aureus", "V.Cholerae", "E.Coli")


def pairs():
    for species in SPECIES:
        complete = real_genomes(species)
        yield from combinations(complete, 2)
        yield from ((complete[0], draft) for draft in complete[0].parents[1].glob("*contigs*"))
    yield real_genomes("E.Coli")[0], real_genomes("V.Cholerae")[0]


def errors(pair):
    options = {"w": [10, 200], "replicates": 64, "threads": 1}
    rows = pd.concat(compare_pairs([pair], k=k, **options) for k in (12, 14, 15, 16, 21, 31))
    return rows.assign(error=(rows.predicted_bias - rows.bias).abs())


if __name__ == "__main__":
    table = pd.concat(map(errors, pairs()))
    summary = table.groupby(["k", "w"]).error.agg(pairs="size", predicted="count", worst="max")
    summary.to_csv(sys.stdout, sep="\t")
