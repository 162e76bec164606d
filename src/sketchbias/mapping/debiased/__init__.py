"""The default estimator: seeds, chains, a locus for each, and its corrected divergence."""
