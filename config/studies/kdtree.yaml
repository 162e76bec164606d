title: The KD-tree and the dimension
description: >-
  The nearest of 4,096 uniform points, for 50 queries. A search must examine every cell that lies
  nearer than its answer, divided by 1 + ε. The share of the points in those cells is its work.
experiment: kdtree

grid:
  dimensions: [1, 2, 4, 6, 8, 12, 16, 24, 32, 64]
  epsilon: [0, 1, 3]
  pairs: 10

figures:
  - name: work
    caption: >-
      The exact search examines a cell or two in a plane, and nearly everything from 24 dimensions
      on. Accepting a neighbour 1 + ε times too far delays the collapse.
    x: dimensions
    log: [x, y]
    y_label: Share of the points examined
    series: [{y: examined, by: epsilon}]
  - name: recall
    caption: How often the approximate search still returns the true nearest point.
    x: dimensions
    log: x
    y_label: Share of exact answers
    series: [{y: recall, by: epsilon}]

claims:
  - text: In 2 dimensions, the exact search examines under 1 % of the points
    where: {dimensions: 2, epsilon: 0}
    measured: examined
    relation: below
    expected: 0.01
  - text: From 32 dimensions on, it examines over 95 % of them
    where: {dimensions: [32, 64], epsilon: 0}
    measured: examined
    relation: above
    expected: 0.95
  - text: In 16 dimensions, ε = 1 saves more than half of the work
    where: {dimensions: 16, epsilon: 1}
    measured: examined
    relation: below
    expected: examined / 2
    versus: {epsilon: 0}
  - text: No answer is more than 1 + ε times as far as the nearest point
    measured: worst_ratio
    relation: at_most
    expected: 1 + epsilon
    exact: true
