"""Open syncmers: density 1/(k - s + 1), consistent, and with no window guarantee."""

from dataclasses import dataclass
from typing import Self

from sketchbias.errors import InputError
from sketchbias.sketches.context_free.syncmer import Syncmer, most_smers
from sketchbias.sketches.sizing import scale_for


@dataclass(frozen=True)
class OpenSyncmer(Syncmer):
    """The k-mers whose least s-mer is at offset `t`."""

    name = "open-syncmer"
    t: int | None = None  # by default the middle, which spreads the kept k-mers most evenly

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        smers = max(min(int(kmers / size), most_smers(k)), 1)
        return cls(k - smers + 1, scale_for(kmers / size / smers))

    def offsets(self, last: int) -> tuple[int, int]:
        t = last // 2 if self.t is None else self.t
        if t > last:
            raise InputError(f"sketch {self}: t must be at most k - s, which is {last}")
        return t, t
