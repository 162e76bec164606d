title: Mapping
description: >-
  The paper's Table 1, from really mapping reads. Each value is the median divergence of a set of
  10 kb reads, averaged over many sets; the paper has one set of 100. Its rows are MashMap 2 as it
  is, Poisson-adjusted, and adjusted with the true J from every k-mer. Our fourth row is debiased,
  sketch only.
experiment: mapping

grid:
  length: 9985
  k: 16
  w: 200
  rate: [0.01, 0.05, 0.1]
  reads: 100
  pairs: 30

parts:
  minimizers: {method: [MashMap, adjusted]}
  all k-mers: {method: true J, reads: 3}  # slow, but each read says more
  sketch only: {method: debiased}

figures:
  - name: table1
    caption: >-
      Median reported divergence minus the true rate, with the paper's Table 1 as open marks. MashMap
      overestimates, and the binomial formula mends only a part. The paper's cure needs every k-mer;
      the debiased estimate needs only the minimizers.
    x: method
    y_label: Reported − true divergence
    series:
      - {y: bias, label: "Measured here"}
      - {y: published_bias, label: "Paper's Table 1", style: control}

claims:
  # The paper's entry is one median of 100 reads, whose standard error is 1.2533 × spread / 10, and
  # it is rounded to 0.001. The allowance is three such errors and the rounding.
  - text: Table 1, MashMap's divergence
    where: {method: MashMap}
    measured: divergence
    relation: equals
    expected: paper
    allowance: &one_draw 3 * 0.12533 * spread + 0.0005
    paper: [0.014, 0.059, 0.111]
  - text: Table 1, Poisson-adjusted
    where: {method: adjusted}
    measured: divergence
    relation: equals
    expected: paper
    allowance: *one_draw
    paper: [0.014, 0.057, 0.105]
  - text: Table 1, Poisson-adjusted with the true Jaccard
    where: {method: true J}
    measured: divergence
    relation: equals
    expected: paper
    allowance: *one_draw
    paper: ["0.010", "0.050", "0.100"]
  - text: MashMap overestimates the rate, even when Poisson-adjusted
    where: {method: [MashMap, adjusted]}
    measured: divergence
    relation: above
    expected: rate
  - text: Debiased, from the sketch only, the median divergence is the true rate
    where: {method: debiased}
    measured: divergence
    relation: equals
    expected: rate
    allowance: spread**2 / (3 * rate)  # how far a gamma distribution's median lies below its mean
  - text: At least 99 % of reads map to the place they came from
    where: {method: debiased}
    measured: placed
    relation: at_least
    expected: 0.99
