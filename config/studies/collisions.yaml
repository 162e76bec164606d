title: Collision laws and S-curves
description: >-
  Pairs at a set distance go through each LSH family and into real tables. The separation is the
  share of differing symbols (bit sampling), 1 − J (MinHash), the angle over π (hyperplanes), or the
  distance over the interval width (Gaussian and Cauchy projections).
experiment: collisions

grid:
  pairs: 60

parts:
  one hash: {separation: {from: 0.05, to: 0.95, step: 0.05}, indexes: 500}
  amplified: {separation: {from: 0.05, to: 0.95, step: 0.05}, rows: 5, tables: 20, indexes: 50}
  variance: {separation: 0.5, indexes: 128, pairs: 600}

figures:
  - name: laws
    caption: >-
      The chance that a pair shares a bucket: under one hash, and in any of 20 tables that each join
      5 hashes. Amplification turns each law into an S-curve.
    where: {part: [one hash, amplified]}
    x: separation
    y_label: Collision rate
    series:
      - {y: rate, label: One hash, where: {part: one hash}}
      - {y: law, label: Collision law $p$, where: {part: one hash}, style: solid}
      - {y: rate, label: "5 rows, 20 tables", where: {part: amplified}}
      - {y: law, label: "$1 - (1 - p^5)^{20}$", where: {part: amplified}, style: dashed}

claims:
  - text: One hash collides as its family's law says
    where: {part: one hash}
    measured: rate
    relation: equals
    expected: law
  # Where nearly all pairs collide, or nearly none, a rate is too skewed for a t-test.
  - text: On the slope of the S-curve, 20 tables of 5 rows find a pair with probability 1 − (1 − p⁵)²⁰
    where: {part: amplified, separation: [0.4, 0.45, 0.5, 0.55, 0.6]}
    measured: rate
    relation: equals
    expected: law
  - text: The share of m hashes that agree has the variance p(1 − p)/m
    where: {part: variance}
    pool: family
    measured: squared_error / variance
    relation: equals
    expected: 1
