"""Similarity search: exact k-mer lookup, and nearest neighbours by scan, KD-tree or LSH."""

from sketchbias.neighbors.analysis.clustering import adjusted_rand_index, communities, contingency
from sketchbias.neighbors.analysis.outliers import outlier_scores, rnn_curves
from sketchbias.neighbors.exact_match.cuckoo import CuckooTable
from sketchbias.neighbors.exact_match.kmer_index import KmerIndex, SortedKmerIndex
from sketchbias.neighbors.exact_match.universal import UniversalHash
from sketchbias.neighbors.files.table import read_table
from sketchbias.neighbors.index import Index, search
from sketchbias.neighbors.lsh.amplification import s_curve, tables_needed
from sketchbias.neighbors.lsh.buckets import Buckets
from sketchbias.neighbors.lsh.families import BitSampling, Hyperplanes, PStable
from sketchbias.neighbors.lsh.minhash import MinHashes
from sketchbias.neighbors.lsh.probing import hyperplane_graph
from sketchbias.neighbors.results import Neighbors
from sketchbias.neighbors.sets import Sets

__all__ = [
    "BitSampling",
    "Buckets",
    "CuckooTable",
    "Hyperplanes",
    "Index",
    "KmerIndex",
    "MinHashes",
    "Neighbors",
    "PStable",
    "Sets",
    "SortedKmerIndex",
    "UniversalHash",
    "adjusted_rand_index",
    "communities",
    "contingency",
    "hyperplane_graph",
    "outlier_scores",
    "read_table",
    "rnn_curves",
    "s_curve",
    "search",
    "tables_needed",
]
