"""Seeded hash families on k-mers. Every hash fills 64 bits, so hash / 2**64 lies in [0, 1)."""
