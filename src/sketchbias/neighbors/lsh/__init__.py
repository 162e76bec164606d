"""Locality-sensitive hashing: families, the tables that amplify them, and their tuning."""
