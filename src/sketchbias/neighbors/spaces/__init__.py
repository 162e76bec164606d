"""Items under a metric: their exact distances, and the scan that other methods must beat."""
