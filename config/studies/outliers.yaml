title: R-NN curves and outliers
description: >-
  For each of 1,000 random NCI molecules, the share of the others within a growing radius. A
  molecule whose curve rises late is an outlier. After Guha, Dutta, Jurs and Chen (2006).
experiment: outliers

grid:
  scaling: [unscaled, standardized]
  radius: [0.01, 0.02, {from: 0.05, to: 1, step: 0.05}]
  pairs: 16

figures:
  - name: curves
    caption: >-
      The curves of the median molecule and of the first and tenth outliers, averaged over the
      samples.
    x: radius
    y_label: Share of the others within the radius
    series:
      - {y: typical, label: Median molecule}
      - {y: sparse, label: Tenth outlier}
      - {y: sparsest, label: First outlier}

claims:
  - text: No curve ever falls
    where: {radius: 1}
    measured: least_rise
    relation: at_least
    expected: 0
    exact: true
  - text: At the greatest distance, even the first outlier has all others as neighbours
    where: {radius: 1}
    measured: sparsest
    relation: equals
    expected: 1
    exact: true
  - text: A planted far point ranks first, alone
    where: {radius: 1}
    measured: planted_rank
    relation: equals
    expected: 1
    exact: true
  - text: The full and the reduced pool share more than a quarter of their ten first outliers
    where: {radius: 1}
    measured: agreement
    relation: above
    expected: 0.25
