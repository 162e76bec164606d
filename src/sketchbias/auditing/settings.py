"""What an audit is asked."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

from sketchbias.errors import InputError
from sketchbias.hashing.families import family_number
from sketchbias.jit.threads import thread_count
from sketchbias.limits import DEFAULTS, checked
from sketchbias.sketches.catalog import SKETCHES
from sketchbias.sketches.request import Named, Request

TOLERANCES = (1e-6, 0.5)


@dataclass(kw_only=True)
class Settings:
    """Every value is checked before any file is read."""

    k: int = DEFAULTS["k"]
    w: int = DEFAULTS["w"]  # of the minimizers in use, and of the window guarantee that is wanted
    tolerance: float = 0.01  # on |estimate - J|, for 19 hash functions in 20
    sketch: Named | Sequence[Named] | None = None  # the candidates; by default all that estimate J
    max_pairs: int = 10  # the most pairs to measure
    seed: int = DEFAULTS["seed"]
    hash: str = "splitmix64"
    canonical: bool = True
    threads: int | None = None  # default: all cores
    progress: bool = False

    def __post_init__(self) -> None:
        self.k, self.w, self.seed = (checked(x, getattr(self, x)) for x in ("k", "w", "seed"))
        self.max_pairs = checked("count", self.max_pairs)
        low, high = TOLERANCES
        if not (isinstance(self.tolerance, Real) and low <= float(self.tolerance) <= high):
            raise InputError(
                f"tolerance must be a fraction from {low:f} to {high}, not {self.tolerance!r}"
            )
        self.tolerance = float(self.tolerance)
        self.workers: int = thread_count(self.threads)
        self.family: int = family_number(self.hash, self.k)
        self.requests: list[Request] = _named(self.sketch) if self.sketch else _every_sketch()


def _every_sketch() -> list[Request]:
    requests = []
    for name in SKETCHES:
        try:
            requests.append(Request.parse(name))
        except InputError as error:
            warnings.warn(f"{error}; it is left out", stacklevel=1)
    return [request for request in requests if request.kind.estimates == "jaccard"]


def _named(names: Named | Sequence[Named]) -> list[Request]:
    many = names if isinstance(names, Sequence) and not isinstance(names, str) else [names]
    requests = list(map(Request.parse, many))
    for kind in (request.kind for request in requests if request.kind.estimates != "jaccard"):
        raise InputError(f"{kind.name} estimates {kind.estimates}, and an audit is about J")
    return requests
