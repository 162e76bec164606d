title: Radius search among molecules
description: >-
  Topological descriptors of the 4,991 NCI compounds that RDKit ships and can read. Each draw holds
  out 200 molecules as queries, and the index tunes itself for a recall of 0.95. After Dutta, Guha,
  Jurs and Chen (2006), whose sets were up to 50 times larger.
experiment: molecules

grid:
  pool: [full, reduced]
  pairs: 8

parts:
  unscaled: {scaling: unscaled, radius: [0.0002, 0.0003, 0.0005, 0.001, 0.01]}
  standardized: {scaling: standardized, radius: [0.02, 0.03, 0.04, 0.06]}

figures:
  - name: accuracy
    caption: The share of the scan's neighbours that LSH finds.
    x: radius
    log: x
    views: &scalings
      - {where: {part: unscaled}, title: Unscaled}
      - {where: {part: standardized}, title: Standardized}
    y_label: Share of true neighbours found
    series: [{y: found, by: pool}]
  - name: work
    caption: >-
      The share of the molecules whose distance LSH computes, and the share that lies within the
      radius. LSH saves work only while the radius is selective.
    x: radius
    log: [x, y]
    views: *scalings
    y_label: Share of the molecules
    series:
      - {y: checked, label: Checked, by: pool}
      - {y: within, label: Within the radius, by: pool, style: control}
  - name: speed
    caption: >-
      Query time of exact 200-NN, the paper's rival, and of the exact radius scan, each over that of
      LSH. These are timings, so they vary from run to run.
    where: {pool: full}
    x: radius
    log: [x, y]
    views: *scalings
    y_label: Speed-up of LSH
    series:
      - {y: knn_speedup, label: Over exact 200-NN}
      - {y: speedup, label: Over the radius scan}

claims:
  - text: LSH finds more than 94 % of the true neighbours, at every radius
    measured: found
    relation: above
    expected: 0.94
    paper: never below 94 %
  - text: Over all radii, it finds more than the 95 % that was asked for
    pool: [radius, pool, part, scaling]
    measured: found
    relation: above
    expected: 0.95
  - text: It reports no false neighbour
    measured: false_found
    relation: equals
    expected: 0
    exact: true
  - text: At the smallest radii, it computes under a tenth of the scan's distances
    where: {radius: [0.0002, 0.02]}
    measured: checked
    relation: below
    expected: 0.1
    paper: at least 10 times faster
