title: The two corrections
description: >-
  `debiased` inverts the bias under a model of independent substitutions. `reweighted` needs no
  model. Both use the very minimizers of the plain estimate, and the controls are of the same size.
  Unless a panel varies them, r = 0.02, w = 50, k = 21 and L = 30,000.
experiment: debiasing

grid:
  rate: 0.02

parts:
  rate: {rate: [0.002, 0.005, 0.01, 0.02, 0.05, 0.1]}
  window: {w: [2, 5, 10, 20, 100, 200]}
  k: {k: [13, 16, 25, 31]}
  length: {length: [3000, 10000, 100000]}
  substitutions: {model: substitutions}
  indels: {model: indels}
  clustered: {model: clustered}
  rearranged: {model: rearranged}
  repeats: {source: repetitive}

figures:
  - name: bias
    caption: >-
      Under independent substitutions both corrections remove the bias. When mutations cluster or
      blocks move, only reweighting does.
    x: rate
    log: x
    along: [source, model, genome, duplicates]
    views: &views
      - {where: {part: rate}}
      - {where: {part: window}, x: w}
      - {where: {part: k}, x: k}
      - {where: {part: length}, x: length}
      - {where: {part: [substitutions, indels, clustered, rearranged, repeats]}, x: part}
    series: {y: bias, by: method, style: control}
  - name: spread
    caption: The price of each correction, as the spread of one estimate over hash functions.
    x: rate
    log: x
    along: [source, model, genome, duplicates]
    views: *views
    series: {y: spread, by: method, style: control}
  - name: coverage
    caption: >-
      How often a 95 % interval holds its target: the mutation rate for `debiased`, and the pair's
      J for the others. The plain estimate's interval is narrow, and in the wrong place.
    x: rate
    log: x
    along: [source, model, genome, duplicates]
    views: *views
    series: {y: coverage, by: method, style: control}

claims:
  - text: The plain estimate is biased in every cell
    where: {method: plain}
    measured: bias
    relation: below
    expected: 0
  - text: Reweighting removes at least 80 % of the bias in every cell
    where: {method: plain}
    measured: 0
    relation: equals
    expected: bias
    versus: {method: reweighted}
    allowance: -0.2 * bias
  - text: Under independent substitutions, the debiased estimate removes at least 95 % of it
    where: {method: plain, part: [rate, window, k, length]}
    measured: 0
    relation: equals
    expected: bias
    versus: {method: debiased}
    allowance: -0.05 * bias
  - text: When mutations cluster, the debiased estimate overshoots
    where: {method: debiased, part: clustered}
    measured: bias
    relation: above
    expected: 0
  - text: When blocks move, the debiased estimate falls short
    where: {method: debiased, part: rearranged}
    measured: bias
    relation: below
    expected: 0
  - text: Under independent substitutions, the debiased interval covers the rate 93 to 97 % of the time
    where: {method: debiased, part: [rate, window, k, length]}
    pool: [rate, w, k, length]
    measured: coverage
    relation: equals
    expected: 0.95
    allowance: 0.02
  - text: Reweighting costs variance
    where: {method: reweighted}
    measured: spread
    relation: above
    expected: spread
    versus: {method: plain}
  - text: MinHash and FracMinHash are unbiased under every model
    where: {method: [minhash, fracminhash]}
    measured: bias
    relation: equals
    expected: 0
