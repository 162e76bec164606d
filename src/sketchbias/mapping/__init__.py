"""Reads to loci: the stages that both estimators share, and a folder for each of them."""
