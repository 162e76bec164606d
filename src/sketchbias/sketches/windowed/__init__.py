"""Sketches that keep a k-mer of every window, and pay for that with a biased estimate."""
