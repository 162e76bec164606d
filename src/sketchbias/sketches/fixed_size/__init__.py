"""Sketches whose size does not grow with the sequence."""
