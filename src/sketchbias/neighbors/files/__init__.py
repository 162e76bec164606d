"""Tables and sequence files as items to search."""
