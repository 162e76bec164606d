"""About how long a sketch's replicates take, so that a study can be cut into even jobs."""

import math

from sketchbias.jit.lanes import LANES
from sketchbias.sketches.base import Sketch
from sketchbias.sketches.context_free.fracminhash import Thinning
from sketchbias.sketches.context_free.syncmer import Syncmer
from sketchbias.sketches.fixed_size.count_min import CountMin
from sketchbias.sketches.fixed_size.hyperloglog import HyperLogLog
from sketchbias.sketches.fixed_size.khash import KHash
from sketchbias.sketches.fixed_size.minhash import MinHash
from sketchbias.sketches.fixed_size.oph import OnePermutation
from sketchbias.sketches.fixed_size.order_minhash import OrderMinHash
from sketchbias.sketches.windowed.minimizer import Minimizer
from sketchbias.sketches.windowed.minmer import Minmer
from sketchbias.sketches.windowed.mod_minimizer import ModMinimizer
from sketchbias.sketches.windowed.reweighted_minimizer import ReweightedMinimizer


def nanoseconds(sketch: Sketch, length: int, k: int, replicates: int, hashing: float) -> float:
    """For two sequences of `length` k-mers. `hashing` is what a slow hash adds for each k-mer."""
    if isinstance(sketch, Minimizer | ReweightedMinimizer):
        return 2 * length * LANES * math.ceil(replicates / LANES) * (0.65 + hashing)
    fixed, for_each_kmer = _one_replicate(sketch, k)
    return replicates * (fixed + 2 * length * (for_each_kmer + hashing))


def _one_replicate(sketch: Sketch, k: int) -> tuple[float, float]:
    """The time that does not depend on the length, and the time for each k-mer."""
    match sketch:
        case Thinning():
            return 6e3, 0.25
        case MinHash(size=size):
            return 8e3 + 2 * min(size, 1e6), 0.2
        case Syncmer(scaled=scaled):
            return 1.2e4, 0.4 + 0.12 * (sketch.last_offset(k) + 1) * min(LANES / scaled, 1)
        case ModMinimizer(w=w):
            return 3e4, 1.2 + 28 / (w + 1)
        case Minmer(w=w, s=s):
            return 2e4, 0.8 + s / w * (50 + w / 8)
        case OrderMinHash(size=size, length=places):
            return 6e4 + 50 * size * (math.log(size) + 3 * places), 12
        case KHash(size=size):
            return 4e4 + 46 * size * (math.log(size) + 3), 0.6
        case OnePermutation(size=size):
            return 3e4 + 4 * size, 1.2
        case HyperLogLog(p=p):
            return 4e4 + 2**p, 1.2
        case CountMin(width=width, depth=depth):
            return 5e4 + 3 * width * depth, 0.4 + 1.3 * depth
    return 5e4, 10  # a plug-in, written with numpy
