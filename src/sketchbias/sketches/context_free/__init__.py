"""Sketches in which a k-mer alone decides whether it is kept."""
