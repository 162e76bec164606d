"""One module for each sketch, behind the interface in `base`."""
