"""The steps that several sketches are built from."""
