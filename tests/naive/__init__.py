"""Each algorithm again, as slowly and plainly as possible. Nothing here imports the package."""
