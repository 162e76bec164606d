"""Stored sketches, and distances from sketches alone."""
