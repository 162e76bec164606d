"""Hash tables, and the index from each k-mer to its positions."""
