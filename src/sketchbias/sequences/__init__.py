"""From files to bases, to k-mers, to the matches between two sequences."""
