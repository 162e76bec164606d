title: Unrelated pairs
description: >-
  Two independent duplicate-free strings, so long that they share many short k-mers by chance.
  Shared k-mers then have unrelated neighbours, which is the worst case for minimizers.

grid:
  source: unrelated
  k: [7, 8]
  w: 20
  target: {from: 0.1, to: 0.9, step: 0.1}
  sketch: [minimizer, minhash, fracminhash]
  pairs: 10

figures:
  - name: bias
    caption: Bias against the true J. At J = 0.9, minimizers report less than half of it.
    x: jaccard
    along: target
    series: bias

claims:
  - text: Minimizers underestimate J of unrelated strings
    where: {sketch: minimizer}
    measured: bias
    relation: below
    expected: 0
  - text: The estimate at k = 7 is the predicted one
    where: {sketch: minimizer, k: 7, target: [0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
    measured: estimate
    relation: equals
    expected: jaccard + predicted_bias
    allowance: ratio_bound
    paper: [0.23, 0.28, 0.32, 0.36, 0.40, 0.44]
  - text: The bias is the predicted one at every J
    where: {sketch: minimizer}
    measured: bias
    relation: equals
    expected: predicted_bias
    allowance: ratio_bound
  - text: Reweighting removes at least 95 % of the bias
    where: {sketch: minimizer}
    measured: reweighted_bias
    relation: equals
    expected: 0
    allowance: -0.05 * bias
  - text: MinHash and FracMinHash of the same size are unbiased
    where: {sketch: [minhash, fracminhash]}
    measured: bias
    relation: equals
    expected: 0
