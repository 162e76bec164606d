"""Sequences and pairs with known properties. Lengths count k-mers, not bases."""
