"""Universe minimizers (Ekim et al., 2021). As a set they are FracMinHash, named by its density."""

from dataclasses import dataclass
from typing import Self

from sketchbias.sketches.context_free.fracminhash import Thinning


@dataclass(frozen=True)
class UniverseMinimizer(Thinning):
    """The hashes in the lowest fraction `density` of the range."""

    name = "universe-minimizer"
    ranges = {"density": (1e-9, 1)}
    density: float = 0.01

    @classmethod
    def sized(cls, size: float, kmers: float, k: int) -> Self:
        low, high = cls.ranges["density"]
        return cls(float(f"{min(max(size / kmers, low), high):.3g}"))

    @property
    def period(self) -> float:
        return 1 / self.density
