"""From a study to its tables: plan the cells, run them in batches, gather, and check the claims."""
