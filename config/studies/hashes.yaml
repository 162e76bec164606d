title: Hash functions
description: >-
  The same related and unrelated pairs under three hash families. For k ≤ 7 the minimap2 hash is
  affine, and so far from a random order.

grid:
  w: 20
  hash: [splitmix64, minimap2, murmur3]

parts:
  related: {source: related, length: 10000, k: 16, rate: [0.01, 0.05, 0.1]}
  unrelated: {source: unrelated, k: 7, target: [0.3, 0.6, 0.9], pairs: 20}

figures:
  - name: bias
    caption: The bias is the same under every hash family, and is what a random order predicts.
    x: jaccard
    along: hash
    views:
      - {where: {part: related}, x: rate, title: "Related, $k$ = 16"}
      - {where: {part: unrelated}, x: target, title: "Unrelated, $k$ = 7"}
    series:
      - {y: bias, by: hash, style: control}
      - {y: predicted_bias, label: Exact prediction, where: {hash: splitmix64}, style: solid}
      - {y: paper_bias, label: "Paper's $\\mathcal{B}$", where: {hash: splitmix64}, style: dashed}

claims:
  - text: Every hash family underestimates J
    measured: bias
    relation: below
    expected: 0
  - text: On related pairs, every hash family has the bias of a random order
    where: {part: related}
    measured: bias
    relation: equals
    expected: predicted_bias
    allowance: ratio_bound
  - text: On unrelated pairs, the families differ by no more than the paper's 0.004
    where: {part: unrelated, hash: [minimap2, murmur3]}
    pool: target
    measured: bias
    relation: equals
    expected: bias
    versus: {hash: splitmix64}
    allowance: 0.004
    paper: up to 0.004
