title: Divergence
description: >-
  Tools turn a Jaccard similarity into a fraction of differing bases, by Mash's formula or by the
  binomial one that the paper calls Poisson-adjusted. Both the formula and the sketch add an error.

grid:
  source: related
  length: 10000
  k: 16
  w: [20, 200]
  rate: [0.01, 0.025, 0.05, 0.075, 0.1, 0.125, 0.15]

figures:
  - name: divergence
    caption: >-
      Estimated against true divergence; the grey line is the truth. Only the Poisson-adjusted
      (binomial) formula on the true J lies on it. From minimizers, both formulas overestimate.
    x: rate
    y_label: Estimated divergence
    diagonal: true
    series:
      - {y: mash_estimate, label: "Mash, from $\\hat{J}$"}
      - {y: binomial_estimate, label: "Poisson-adjusted, from $\\hat{J}$"}
      - {y: mash_jaccard, label: "Mash, from $J$"}
      - {y: binomial_jaccard, label: "Poisson-adjusted, from $J$"}

claims:
  - text: The Poisson-adjusted formula on the true J gives the true rate
    where: {w: 20}
    measured: binomial_jaccard
    relation: equals
    expected: rate
  - text: Mash's formula on the true J gives −ln(1 − r), which is more than r
    where: {w: 20}
    measured: mash_jaccard
    relation: equals
    expected: -log(1 - rate)
  - text: From minimizers, even the Poisson-adjusted formula overestimates the rate
    measured: binomial_estimate
    relation: above
    expected: binomial_jaccard
  - text: From minimizers, Mash's formula overestimates the rate
    where: {w: 200}
    measured: mash_estimate
    relation: above
    expected: rate
