"""What neighbours reveal about a data set: its clusters and its outliers."""
