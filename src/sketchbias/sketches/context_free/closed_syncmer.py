"""Closed syncmers: density 2/(k - s + 1), consistent, and one in every k - s k-mers."""

from dataclasses import dataclass
from typing import Self

from sketchbias.sketches.context_free.syncmer import Syncmer, most_smers
from sketchbias.sketches.sizing import scale_for


@dataclass(frozen=True)
class ClosedSyncmer(Syncmer):
    """The k-mers whose least s-mer is the first or the last."""

    name = "closed-syncmer"

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        """Thinning costs the window guarantee, so it is the last resort."""
        smers, most = 2 * kmers / size, most_smers(k)
        if round(smers) <= most:
            return cls(k - max(round(smers), 1) + 1)
        return cls(k - most + 1, scale_for(smers / max(most, 2)))

    def offsets(self, last: int) -> tuple[int, int]:
        return 0, last

    def window(self, k: int) -> int | None:
        return max(self.last_offset(k), 1) if self.scaled == 1 else None
