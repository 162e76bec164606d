"""Choose the family, rows and tables that reach a recall at the least predicted cost."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sketchbias.neighbors.lsh.amplification import s_curve, tables_needed
from sketchbias.neighbors.lsh.families import Family
from sketchbias.neighbors.workload import Workload

MOST_TABLES = 512
_MOST_ENTRIES = 2 * 10**8  # items × tables; each takes 10 bytes, and 16 while it is built
_ROWS = np.unique(np.geomspace(1, 256, 64).round())
# The S-curve gives the recall on average over hash functions, but an index has one draw of them.
# So it is planned to miss only this share of what it may.
_CAUTION = 0.5
_FILING, _LOOKUP, _VISIT = 15, 30, 3  # nanoseconds for each key, key and entry


@dataclass(frozen=True)
class Design:
    family: Family
    rows: int
    tables: int
    nanoseconds: float = 0  # to build the index and to serve the workload

    def covers(self, reach: np.ndarray, recall: float) -> np.ndarray:
        """Whether items up to this far from a query are found often enough."""
        distances, which = np.unique(reach, return_inverse=True)
        needed = tables_needed(self.family.collision(distances), self.rows, cautious(recall))
        return needed[which] <= self.tables


def best_design(work: Workload, recall: float) -> Design | None:
    """None if no number of tables can reach the recall."""
    return min(_designs(work, recall), key=lambda design: design.nanoseconds, default=None)


def cautious(recall: float) -> float:
    return 1 - (1 - recall) * _CAUTION


def _designs(work: Workload, recall: float) -> Iterator[Design]:
    """The best design for each family, and each share of the queries left to the scan."""
    space, size = work.space, len(work.space)
    # The near pairs are few but decide the cost, so groups of pairs grow with their rank.
    ends = np.unique(np.geomspace(1, work.distances.size, 100).round().astype(int))
    firsts = np.append(0, ends[:-1])
    distances, items = work.distances[(firsts + ends) // 2], size * (ends - firsts) / ends[-1]
    most_tables = min(MOST_TABLES, _MOST_ENTRIES // size)
    for radius in np.unique(np.quantile(work.reach, [0.5, 0.75, 0.9, 1], method="higher")):
        left = np.mean(work.reach > radius)
        scanning = space.scan_nanoseconds(int(left * work.count)) if left else 0
        for family in space.families(float(radius)):
            tables = tables_needed(family.collision(radius), _ROWS, cautious(recall))
            rows, tables = _ROWS[tables <= most_tables], tables[tables <= most_tables]
            if not rows.size:
                continue
            p = family.collision(distances)[:, None]
            hashing = family.nanoseconds(rows * tables) + 0.4 * rows * tables
            query = hashing + tables * (_LOOKUP + _VISIT * (items @ p**rows))
            query += space.pair_nanoseconds * (items @ s_curve(p, rows, tables))
            total = size * (hashing + _FILING * tables) + work.count * query + scanning
            best = total.argmin()
            yield Design(family, int(rows[best]), int(tables[best]), float(total[best]))
