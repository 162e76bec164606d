title: A large sweep
description: >-
  The bias over k, w, length, mutation model and rate: an example of a grid for a cluster, and of
  the figures that can be declared on one.

grid:
  genome: [reference, random]
  duplicates: true
  length: {from: 1e3, to: 1e5, count: 3, log: true}
  k: {from: 15, to: 31, step: 4}
  w: [2, 5, 10, 20, 50, 100, 200, 500]
  model: [substitutions, indels, clustered, rearranged]
  rate: {from: 0.001, to: 0.2, count: 12, log: true}
  pairs: 10
  replicates: 32

figures:
  - name: map
    caption: The bias at every window size and mutation rate, for 100,000 19-mers of the genome.
    kind: heatmap
    where: {genome: reference, length: 100000, k: 19}
    x: rate
    y: w
    value: bias
    log: [x, y]
  - name: k
    caption: Longer k-mers move the worst bias to lower mutation rates.
    where: {genome: reference, length: 100000, model: substitutions, w: [10, 100]}
    x: rate
    log: x
    series: {y: bias, by: k}
