"""How kernels are compiled, vectorized and spread over threads."""
