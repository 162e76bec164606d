# The studies of similarity search. Their keys are explained in docs/neighbors.md.
studies:
  - cuckoo
  - collisions
  - kdtree
  - iris
  - molecules
  - outliers
